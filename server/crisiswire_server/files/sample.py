"""A file's first records, by which its columns are judged."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .names import normalize
from .nested import first_value
from .texts import ERASED

_DEEPEST = 2
_MOST_NAMES = 500
_WORD = re.compile(r"[^\W\d_]{2,}")
_TWO_HAN = re.compile(r"[\u3400-\u9fff]{2}")
_ADDRESS = re.compile(r"https?://\S+")
_STATUS_WORDS = frozenset("ok okay success successful succeeded true false done error failed 成功 请求成功".split())


class Sample:
    """`names` are one record's, with the dotted paths below them. Their values come from all the records."""

    def __init__(self, record: Mapping[str, Any], others: Sequence[Mapping[str, Any]]) -> None:
        self._records = others if any(record is other for other in others) else [record, *others]
        self._columns: dict[str, list[Any]] = {}
        paths = dict.fromkeys(record)
        for other in self._records[:10]:
            paths |= dict.fromkeys(path for name in record for path in _paths_below(name, other.get(name)))
        self.names = list(paths)[: max(len(record), _MOST_NAMES)]

    def column(self, name: str) -> list[Any]:
        """One value for each record, None where it has none."""
        if name not in self._columns:
            self._columns[name] = [first_value(record, (name,)) for record in self._records]
        return self._columns[name]

    def values(self, name: str) -> list[Any]:
        return [value for value in self.column(name) if value is not None and not isinstance(value, dict | list)]

    def holds_prose(self, name: str) -> bool:
        """Sentences, and not the same one throughout."""
        texts = [value for value in self.values(name) if isinstance(value, str) and not value.startswith(("{", "['"))]
        return 2 * sum(count_words(text) > 3 for text in texts) >= len(texts) > 0 and self.varies(name)

    def holds_labels(self, name: str) -> bool:
        """Counts, addresses, a status such as "ok" or a few categories: nothing that a person wrote."""
        texts = [str(value).strip() for value in self.values(name) if value not in ERASED]
        most_words = max(map(count_words, texts), default=2)
        return self.holds_status(name) or most_words == 0 or (most_words == 1 and len(set(texts)) < len(texts))

    def holds_status(self, name: str) -> bool:
        texts = {str(value).strip().lower() for value in self.values(name)}
        return bool(texts) and texts <= _STATUS_WORDS

    def holds_objects(self, name: str) -> bool:
        return not self.values(name) and any(self.column(name))

    def varies(self, name: str) -> bool:
        values = self.values(name)
        return 2 * len(set(values)) > len(values)


def count_words(text: str) -> int:
    """Roughly. Two Chinese characters are a word."""
    text = _ADDRESS.sub("", text[:400])
    return len(_TWO_HAN.findall(text)) or sum(bool(_WORD.search(word)) for word in text.split())


def _paths_below(name: str, value: Any, depth: int = 1) -> Iterator[str]:
    if isinstance(value, dict) and depth <= _DEEPEST:
        for key, inner in value.items():
            yield (path := f"{name}.{normalize(key)}")
            yield from _paths_below(path, inner, depth + 1)
