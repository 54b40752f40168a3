"""Hashes and bounded counters."""
