"""Copying every stream from one store to another: backup, restore and migration are all this."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from grpc import StatusCode
from xxhash import xxh3_128

from crisiswire_server.errors import ServiceError
from crisiswire_server.storage.log import Log, LogView
from crisiswire_server.storage.store import Store, StreamInfo

DAMAGE = {"STORAGE_DAMAGED", "COPY_DIFFERS", "OWNER_CHANGED", "NEWER_FORMAT"}
"""What can be wrong with one stream alone. A log that has lost its totals looks like one with a newer owner."""


class Copied(NamedTuple):
    name: str
    posts: int
    problem: str = ""
    """Why the stream was left out."""


def copy_streams(source: Store, target: Store) -> Iterator[Copied]:
    """Yields each stream once its copy has been read back and found equal, or once it has proved damaged.

    The source may be in use: each stream is copied as it stood at one moment. Nothing in the target is replaced.
    """
    streams = source.streams()
    if taken := {info.name for info in streams} & {info.name for info in target.streams()}:
        raise ValueError(f"the destination already has a stream {min(taken)!r}; nothing was copied")
    for info in streams:
        try:
            with closing(source.log(info)) as log, log.view() as view:
                posts = view.totals().posts
                target.create(replace(info, key=StreamInfo(info.name).key), _copier(view, info.name))
        except ServiceError as error:
            if error.reason not in DAMAGE:
                raise
            was_deleted = (now := source.find(info.name)) is None or now.key != info.key
            if not was_deleted:
                yield Copied(info.name, 0, "its log is missing" if error.reason == "OWNER_CHANGED" else error.message)
        else:
            yield Copied(info.name, posts)


def _copier(source: LogView, name: str) -> Callable[[Log], None]:
    def copy(log: Log) -> None:
        log.claim().copy_from(source)
        with log.view() as written:
            if _digest(written) != _digest(source):
                raise ServiceError(StatusCode.DATA_LOSS, "COPY_DIFFERS", f"the copy of {name!r} differs from it")

    return copy


def _digest(view: LogView) -> bytes:
    digest = xxh3_128(repr((view.totals(), view.marks())).encode())
    for record in view.records():
        digest.update(f"{record.first_seq} {record.models}".encode())
        for part in record.rows.tobytes(), record.names, record.texts, record.packed_origins:
            digest.update(part)
    for kind in view.entry_kinds():
        digest.update(repr((kind, view.entries(kind))).encode())
    return digest.digest()
