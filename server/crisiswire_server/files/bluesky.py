"""Bluesky's Jetstream, versions 1 and 2."""

from datetime import UTC, datetime, timedelta
from typing import Any

from .nested import object_at, string_at, with_post
from .records import NoPost

POSTS = "app.bsky.feed.post"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_USUAL_DELAY = timedelta(minutes=5)


def flat_event(event: dict[str, Any]) -> dict[str, Any]:
    """Either version's event as version 2's payload, in which the commit's fields stand beside the author's."""
    return object_at(event, "payload") or event | object_at(event, "commit")


def witnessed(event: dict[str, Any]) -> datetime | None:
    """When the service saw a flat event."""
    return _moment(event.get("time_us") or event.get("witnessed_at") or event.get("time"))


def jetstream_event(event: dict[str, Any]) -> dict[str, Any] | NoPost:
    event = flat_event(event)
    author, key = string_at(event, "did"), string_at(event, "rkey")
    if object_at(event, "account").get("status") in ("deleted", "takendown"):
        return NoPost("the deletion of a Bluesky account", deleted_author=author)
    if event.get("collection") != POSTS:
        return NoPost("a Bluesky event that is not a post")
    uri = author and key and f"at://{author}/{POSTS}/{key}"
    if event.get("operation") == "delete":
        return NoPost("the deletion of a Bluesky post", deleted_id=uri)
    record = object_at(event, "record")
    if not (text := string_at(record, "text").strip()):
        return NoPost("a post with no text")
    time = trusted_time(record.get("createdAt"), event.get("time_us") or event.get("time"))
    return with_post({}, id=uri, text=text, time=time, author=author, link=uri)


def trusted_time(claimed: Any, seen: Any) -> Any:
    """The author's program may claim any time, so its word counts only where the service's own time bears it out."""
    if (service := _moment(seen)) is None:
        return claimed
    own = _moment(claimed)
    return claimed if own and timedelta() <= service - own <= _USUAL_DELAY else service.isoformat()


def _moment(value: Any) -> datetime | None:
    try:
        moment = EPOCH + timedelta(microseconds=value) if isinstance(value, int) else datetime.fromisoformat(value)
    except TypeError, ValueError, OverflowError:
        return None
    return moment if moment.tzinfo else None
