"""Cleaning and tokenizing, a batch at a time."""
