import itertools
from contextlib import closing

import pytest

from crisiswire_server.storage.store import Store


@pytest.fixture(scope="session")
def new_location(request, tmp_path_factory):
    numbers = itertools.count()

    def new(kind):
        if kind == "sqlite":
            return tmp_path_factory.mktemp("store") / f"data{next(numbers)}"
        return request.getfixturevalue("postgres").new_database()

    return new


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def kind(request):
    return request.param


@pytest.fixture
def location(kind, new_location):
    return new_location(kind)


@pytest.fixture
def store(location):
    with closing(Store.from_location(location)) as store:
        yield store
