"""The Crisiswire SDK."""
