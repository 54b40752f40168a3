"""Page sizes and page tokens."""

import base64

import msgspec

from crisiswire.limits import MAX_PAGE_SIZE
from crisiswire_server.errors import invalid

DEFAULT_PAGE_SIZE = 50


def page_size(asked: int) -> int:
    if not 0 <= asked <= MAX_PAGE_SIZE:
        raise invalid(f"page_size is {asked}; it must be from 0 to {MAX_PAGE_SIZE:,}")
    return asked or DEFAULT_PAGE_SIZE


def write_token(position: object) -> str:
    return base64.urlsafe_b64encode(msgspec.msgpack.encode(position)).decode()


def read_token[Position](token: str, kind: type[Position]) -> Position | None:
    try:
        return msgspec.msgpack.decode(base64.urlsafe_b64decode(token), type=kind) if token else None
    except (ValueError, msgspec.DecodeError) as error:
        raise invalid("page_token is not one that this call returned") from error
