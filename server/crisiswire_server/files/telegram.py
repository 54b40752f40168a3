"""Telegram Desktop's JSON export, of one chat or of all."""

from typing import Any

from .nested import object_at, objects_at, string_at, with_post
from .records import NoPost
from .texts import clean_text


def chats(export: dict[str, Any]) -> list[dict[str, Any]]:
    return objects_at(object_at(export, "chats"), "list") + objects_at(object_at(export, "left_chats"), "list")


def with_chat(messages: list[Any], chat: dict[str, Any]) -> list[Any]:
    """Each chat numbers its messages from 1, so an id needs the chat's too. Any other page's items stay as they are."""
    if not {"id", "type", "messages"} <= chat.keys():
        return messages
    return [
        message | {"id": f"{chat['id']}/{message['id']}"} if isinstance(message, dict) and "id" in message else message
        for message in messages
    ]


def message(fields: dict[str, Any]) -> dict[str, Any] | NoPost:
    if fields.get("type") == "service":
        return NoPost("a notice from Telegram")
    place = object_at(fields, "location_information")
    text = clean_text(fields.get("text")) or string_at(object_at(fields, "poll"), "question")
    if place and not text:
        name = ", ".join(filter(None, (string_at(fields, "place_name"), string_at(fields, "address"))))
        text = name or f"location: {place.get('latitude')}, {place.get('longitude')}"
    if not text:
        return NoPost("a post with no text")
    # `date` is in the zone of whoever made the export.
    time = fields.get("date_unixtime") or fields.get("date")
    author = fields.get("from") or fields.get("from_id")
    return with_post({}, id=fields.get("id"), text=text, time=time, author=author, position=place)
