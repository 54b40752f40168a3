"""Looking into JSON that may not have the shape that its layout promises."""

from typing import Any


def object_at(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects_at(value: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = value.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def string_at(value: dict[str, Any], key: str) -> str:
    text = value.get(key)
    return text if isinstance(text, str) else ""


def with_post(fields: dict[str, Any], **post: Any) -> dict[str, Any]:
    """The record with the given values under the project's own column names. An empty one replaces nothing."""
    return fields | {name: value for name, value in post.items() if value}
