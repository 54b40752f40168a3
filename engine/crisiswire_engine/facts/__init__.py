"""What posts state, and what to believe of it."""
