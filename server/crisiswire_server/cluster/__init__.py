"""Cluster mode: Ray runs the streams' owners, and PostgreSQL holds everything that must last.

Ray reads its switches as it is imported, so they are set here, before any module of this package can import it.
"""

import os
from importlib.util import find_spec

if not find_spec("ray"):
    raise ValueError("cluster mode needs an extra: pip install 'crisiswire[cluster]'")

os.environ.update(
    RAY_AUTH_MODE="token",
    RAY_USAGE_STATS_ENABLED="0",
    # Whatever its name says, on Linux too this is what stops Ray from finding its own address by a route to 8.8.8.8.
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    # Otherwise a call that is made after Ray has stopped starts a new cluster, with Ray's own defaults.
    RAY_ENABLE_AUTO_CONNECT="0",
)
