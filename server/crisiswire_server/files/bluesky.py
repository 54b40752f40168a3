"""Bluesky's Jetstream."""

from typing import Any

from .nested import object_at, string_at, with_post

_POSTS = "app.bsky.feed.post"


def jetstream_event(event: dict[str, Any]) -> dict[str, Any] | str:
    commit = object_at(event, "commit")
    if commit.get("collection") != _POSTS:
        return "a Bluesky event that is not a post"
    if commit.get("operation") == "delete":
        return "the deletion of a Bluesky post"
    record = object_at(commit, "record")
    if not (text := string_at(record, "text").strip()):
        return "a post with no text"
    author, key = string_at(event, "did"), string_at(commit, "rkey")
    uri = author and key and f"at://{author}/{_POSTS}/{key}"
    return with_post(event, id=uri, text=text, time=record.get("createdAt") or event.get("time_us"), author=author)
