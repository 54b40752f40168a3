"""Choosing and ordering what a briefing says."""
