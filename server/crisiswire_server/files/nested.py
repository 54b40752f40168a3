"""Looking into JSON that may not have the shape that its layout promises."""

from collections.abc import Mapping
from typing import Any

from .names import normalize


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


def first_value(fields: Mapping[str, Any], paths: tuple[str, ...]) -> Any:
    for path in paths:
        value = fields[path] if path in fields else _follow(fields, path)
        if value is not None and value != "":
            return value
    return None


def _follow(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, dict):
            value = value.get(step) or next((inner for name, inner in value.items() if normalize(name) == step), None)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value
