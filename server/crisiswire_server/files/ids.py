"""Ids, some of which a spreadsheet has rounded: it keeps 15 digits of a number, and may save only three."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from xxhash import xxh3_64_intdigest

_KEPT_DIGITS = 15
_FEWEST_TELLING_DIGITS = 12
_PLACEHOLDERS = frozenset({"nan", "null", "none", "na", "n/a", "<na>", "-", "undefined", "inf"})
_SPREADSHEET_ERROR = re.compile(r"#+|#[A-Z/0]+[!?]|#N/A")
_ROUNDED = re.compile(r"\d(?:[.,]\d++[eE]\+?|[eE]\+)\d++|\d{16,}+[.,]0++")
_FORMATTED_NUMBER = re.compile(r"([0-9]{1,30}+)[.,]00?|(\d{1,3}(?:,\d{3})++)(?:\.0++)?")


class Ids:
    """Gives each post an id that no other post has by accident, or an empty one for the server to derive."""

    def __init__(self, first_ids: Callable[[], Iterable[Any]]) -> None:
        self._first_ids = first_ids
        self._has_intact_long_ids: bool | None = None
        self._text_of_round_id: dict[str, int] = {}
        self._times_seen: Counter[int] = Counter()

    def read(self, value: Any, text: str, time: datetime | None, author: str) -> str:
        if isinstance(value, str) and value.isdigit() and (len(value) <= _KEPT_DIGITS or value[-1] != "0"):
            if len(value) > _KEPT_DIGITS:
                self._has_intact_long_ids = True
            return value
        spelled = _spell(value)
        if not spelled or spelled.lower() in _PLACEHOLDERS:
            return ""
        if not self._is_ruined(spelled, text):
            return spelled
        if time and author:
            return ""
        # Two rows with one text may be two people's posts, and nothing else is left to tell them apart.
        content = xxh3_64_intdigest(f"{text}\0{author}\0{time and time.timestamp()}".encode())
        self._times_seen[content] += 1
        return f"{content:016x}-{count}" if (count := self._times_seen[content]) > 1 else ""

    def _is_ruined(self, spelled: str, text: str) -> bool:
        if not may_be_ruined(spelled):
            return False
        if not spelled.isdigit():
            return True
        # One real Weibo id in ten ends in a zero too, so the file's other ids decide.
        if self._has_intact_long_ids is None:
            self._has_intact_long_ids = any(_is_intact_and_long(_spell(other)) for other in self._first_ids())
        if not self._has_intact_long_ids or len(spelled.rstrip("0")) < _FEWEST_TELLING_DIGITS:
            return True
        return self._text_of_round_id.setdefault(spelled, hash(text)) != hash(text)


def may_be_ruined(value: Any) -> bool:
    """Whether posts that share this id may have had different ones, or none."""
    spelled = _spell(value)
    if spelled.isdigit():
        return len(spelled) > _KEPT_DIGITS and not _is_intact_and_long(spelled)
    is_missing = not spelled or spelled.lower() in _PLACEHOLDERS
    return is_missing or bool(_ROUNDED.fullmatch(spelled) or _SPREADSHEET_ERROR.fullmatch(spelled))


def _is_intact_and_long(spelled: str) -> bool:
    return spelled.isdigit() and len(spelled.rstrip("0")) > _KEPT_DIGITS


def _spell(value: Any) -> str:
    """The id without what was put around it to keep it from a spreadsheet, or added by one."""
    if value is None or isinstance(value, bool | dict | list):
        return ""
    spelled = str(value).strip()
    if (bare := spelled.lstrip("=").strip("'\"")).isdigit():
        return bare
    if not (number := _FORMATTED_NUMBER.fullmatch(spelled)):
        return spelled
    if number[2]:
        return number[2].replace(",", "")
    may_be_rounded_float = int(number[1]) >= 2**53 and float(number[1]) == int(number[1])
    return spelled if may_be_rounded_float else number[1]
