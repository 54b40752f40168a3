"""The Crisiswire SDK."""

from crisiswire.errors import CrisiswireError

__all__ = ["CrisiswireError"]
