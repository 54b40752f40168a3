"""`crisiswire prepare`, and telling the user why a first run is slow and how far it has got."""

import logging
import sys
from itertools import count

import click


@click.command()
def prepare() -> None:
    """Compile the engine and index the gazetteer now, so that no later command waits for that."""
    from crisiswire_engine.models import Models
    from crisiswire_server.owner.warm_up import warm_up

    warm_up(Models.from_files())


class FirstRunNotes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if sys.argv[1:2] in (["serve"], ["cluster"]) and not sys.stderr.isatty():
            import structlog

            structlog.get_logger().info(record.getMessage())
            return
        print(record.getMessage(), file=sys.stderr, flush=True)
        if sys.stderr.isatty():
            _count_compilations()


def _count_compilations() -> None:
    from numba.core import event

    numbers = count(1)

    class Counter(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            print(f"\r  step {next(numbers)}", end="", file=sys.stderr, flush=True)

        def on_end(self, _: object) -> None:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    event.register("numba:compile", Counter())
