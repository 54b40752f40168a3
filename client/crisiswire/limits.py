"""What a server accepts. Each limit is well above real use, and input past one is refused at once."""

import re

MAX_TEXT_BYTES = 32 * 1024
MAX_ID_BYTES = 256
MAX_AUTHOR_BYTES = 256
MAX_LINK_BYTES = 2048
MAX_BATCH_POSTS = 10_000
MAX_MESSAGE_BYTES = 16 * 1024 * 1024
MAX_NAME_CHARACTERS = 128
MAX_ITEMS = 500
MAX_WORDS = 10_000
MAX_NEEDS = 2_000
MAX_TRUSTED_AUTHORS = 1_000
MAX_ALERT_RULES = 20
MAX_ALERT_SOURCES = 50
MAX_PAGE_SIZE = 1_000
MAX_QUERY_CHARACTERS = 500
MAX_NOTE_CHARACTERS = 2_000
MAX_PERSON_CHARACTERS = 100

REASON_METADATA = "crisiswire-reason"
"""The trailing metadata that holds an error's stable reason, such as STREAM_NOT_FOUND."""

KEEPALIVE_MS = 10_000
"""How often a client may ping. The server allows twice that rate, so it never answers `too_many_pings`."""

_LINK = re.compile(r"https?://[^/\\?#\s]\S*", re.IGNORECASE)


def origin_problem(link: str, point: tuple[float, float] | None) -> str:
    """Why a post with this link, and this latitude and longitude, is refused, or nothing."""
    if (size := len(link.encode())) > MAX_LINK_BYTES:
        return f"the link has {size:,} bytes; the limit is {MAX_LINK_BYTES:,}"
    if link and not (_LINK.fullmatch(link) and link.isprintable()):
        return "the link is not an http or https address"
    if point and not (abs(point[0]) <= 90 and abs(point[1]) <= 180):
        return "the point needs a latitude from -90 to 90, and a longitude from -180 to 180"
    return ""


def size_problem(id_bytes: int, text_bytes: int, author_bytes: int) -> str:
    """Why a post of these sizes is refused, or nothing."""
    sizes = (
        ("id", id_bytes, MAX_ID_BYTES),
        ("text", text_bytes, MAX_TEXT_BYTES),
        ("author", author_bytes, MAX_AUTHOR_BYTES),
    )
    return next(
        (f"the {part} has {size:,} bytes; the limit is {most:,}" for part, size, most in sizes if size > most), ""
    )
