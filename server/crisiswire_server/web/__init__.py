"""The web page, the JSON form of the API that it calls, and the metrics."""

from crisiswire_server.web.app import create_app

__all__ = ["create_app"]
