"""Durable storage: a catalog of streams, and a log for each."""
