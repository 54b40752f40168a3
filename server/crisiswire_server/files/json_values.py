"""The values in JSON Lines or in a JSON document, one at a time and with their line numbers."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec

from .records import BadRow, FileError
from .source import MAX_RECORD_CHARACTERS, TOO_LONG, UNDECODABLE, damage

MAX_NESTING = 100
_TOO_DEEP = f"is nested deeper than the limit of {MAX_NESTING} levels"

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_GAP = re.compile(r"[\s,]*+")
_SCALAR = re.compile(rf'(?:[^"\n,\]]++|{_STRING})*+')
_UP_TO_BRACKET = re.compile(rf'(?:[^"\[\]{{}}]++|{_STRING})*+')


def parse_values(texts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    """Each text's value, or a BadRow in its place."""
    parse = msgspec.json.Decoder().decode
    for line, text in texts:
        try:
            value = parse(text)
        except msgspec.DecodeError, UnicodeError, RecursionError:
            if not text.strip():
                continue
            value = _parse_leniently(line, text)
        is_nested = "[" in text or text.rfind("{") > 0
        if is_nested and text.count("{") + text.count("[") > MAX_NESTING and _too_deep(value):
            value = BadRow(line, _TOO_DEEP)
        yield line, value


def _parse_leniently(line: int, text: str) -> Any:
    """Collectors in Python and JavaScript write NaN, and half an emoji where they cut a text. Neither is JSON."""
    if UNDECODABLE in text:
        return BadRow(line, damage(text))
    try:
        value = json.loads(text.strip().removesuffix(","), strict=False, parse_constant=lambda _: None)
        whole = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return json.loads(whole)
    except RecursionError:
        return BadRow(line, _TOO_DEEP)
    except json.JSONDecodeError as error:
        return BadRow(line, f"is not valid JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}")
    except ValueError:
        return BadRow(line, "has a number too long to read")


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        inside = chain.from_iterable(item.values() if isinstance(item, dict) else item for item in level)
        level = [item for item in inside if isinstance(item, (dict, list))]
        if not level:
            return False
    return True


def split_document(chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The text of each top-level value, or of each element where that value is an array.

    Only brackets and strings are followed, so an array of any size is streamed and a faulty element costs no other.
    """
    line = 1
    in_array = False
    depth = 0
    pieces: list[str] = []
    held = 0
    rest = ""
    for chunk in chain(chunks, ["\n"]):
        text = rest + chunk
        start = position = 0
        while position < len(text):
            if depth == 0:
                position = _end_of(_GAP, text, position)
                line += text.count("\n", start, position)
                start = position
                first = text[position : position + 1]
                if not first:
                    break
                if first == "]" or (first == "[" and not in_array):
                    in_array = first == "["
                    position += 1
                    continue
            is_scalar = depth == 0 and text[position] not in "[{"
            end = _end_of(_SCALAR if is_scalar else _UP_TO_BRACKET, text, position)
            if end == len(text) or (text[end] == '"' and text.find("\n", end) < 0):
                position = position if is_scalar else end
                break
            if text[end] == '"':
                # A string that is not closed on its line is faulty. So, if it ends there, is just this object.
                position = text.index("\n", end)
                depth -= depth > 0 and text[end:position].rstrip(", \t").endswith("}")
            elif is_scalar:
                position = end
            else:
                depth += 1 if text[end] in "[{" else -1
                position = end + 1
            if depth == 0:
                value = "".join([*pieces, text[start:position]]) if pieces else text[start:position]
                yield line, value
                line += value.count("\n")
                pieces, held, start = [], 0, position
        if depth:
            pieces.append(text[start:position])
            held += position - start
        rest = text[position:]
        if held + len(rest) > MAX_RECORD_CHARACTERS:
            raise FileError(f"line {line}: {TOO_LONG}; save the posts as JSON Lines or as a plain array")
    if depth or in_array:
        raise FileError(f"line {line}: a bracket is never closed, so the JSON from here on is damaged or cut short")


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
