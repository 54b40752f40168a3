import gc
import os
import signal
import uuid

import pytest

from serving import in_process

SLOW = (
    "tests/client/test_connection.py",
    "tests/engine/dcbrts/test_optional_models.py",
    "tests/engine/training/",
    "tests/server/cli/",
    "tests/server/collect/",
    "tests/server/storage/test_postgres.py",
    "tests/server/test_security.py",
)
"""Where nearly every test starts a process, waits for a peer or needs an extra."""

# A shell ignores SIGINT in its background jobs, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server for every test that needs no more than a stream of its own."""
    with in_process(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    from postgres import Postgres

    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def hook():
    from receivers import Hook

    with Hook() as hook:
        yield hook


@pytest.fixture
def stream():
    return f"test-{uuid.uuid4().hex[:8]}"


def pytest_ignore_collect(collection_path, config):
    """Importing TensorFlow and PyTorch, only to leave their tests out, would take much of the quick set's time."""
    name = os.path.relpath(collection_path, config.rootpath)
    return (config.option.markexpr.startswith("not slow") and name.startswith(SLOW)) or None


def pytest_collection_finish():
    gc.freeze()  # Otherwise every full collection of garbage walks all that the tests import.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW) or "[postgres" in item.name or "-postgres]" in item.name:
            item.add_marker("slow")


def _fail_skips_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"no test may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))
