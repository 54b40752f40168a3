"""Calls for help: which posts make one, which are the same one, and which are still open."""
