import pytest

from crisiswire import Client
from receivers import Hook


@pytest.fixture
def client(server, stream):
    """Its stream exists, and goes with its rules when the test ends."""
    with Client(server.address) as client:
        client.create_stream(stream)
        yield client
        client.delete_stream(stream)


@pytest.fixture
def hook():
    with Hook() as hook:
        yield hook


@pytest.fixture
def other_hook():
    with Hook() as hook:
        yield hook
