import pytest

from crisiswire import Client
from receivers import Hook


@pytest.fixture
def client(server, stream, hook, other_hook):
    """Its stream exists, and goes with its rules before the receivers do."""
    with Client(server.address) as client:
        client.create_stream(stream)
        yield client
        client.delete_stream(stream)


@pytest.fixture
def other_hook():
    with Hook() as hook:
        yield hook
