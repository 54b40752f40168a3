"""Every test of the services runs on both stores."""

import grpc
import pytest

from crisiswire import Client
from serving import in_process


@pytest.fixture(scope="session")
def postgres():
    pytest.importorskip("psycopg")
    from postgres import Postgres

    with Postgres("fsync=off") as running:
        yield running


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def new_location(request, tmp_path_factory):
    if request.param == "sqlite":
        return lambda: tmp_path_factory.mktemp("data")
    return request.getfixturevalue("postgres").new_database


@pytest.fixture(scope="session")
def server(new_location):
    with in_process(new_location(), retention_check_seconds=0.2) as running:
        yield running


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(server.address) as connected:
        yield connected
