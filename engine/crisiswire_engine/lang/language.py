"""What the algorithms need to know of a language."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from crisiswire_engine.lang.phrasing import Phrasing
from crisiswire_engine.lang.words import Words


class Rule(NamedTuple):
    pattern: re.Pattern[str]
    replacement: str | Callable[[re.Match[str]], str]


def rule(pattern: str, replacement: str | Callable[[re.Match[str]], str] = " ") -> Rule:
    return Rule(re.compile(pattern, re.MULTILINE), replacement)


@lru_cache(256)
def _unescape(entity: str) -> str:
    return html.unescape(entity).replace("\n", " ")


# NUL separates the segmenter's words.
COMMON_NOISE = (
    rule("\0"),
    rule(r"&#?\w{2,8};", lambda entity: _unescape(entity[0])),
    rule(r"https?:[!-~]*"),
    rule(r"pic\.twitter\.com/[!-~]*"),
)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    script: int
    noise: tuple[Rule, ...]
    """Taken out of every post. A batch is cleaned as one text, so no pattern may match a newline. One that starts
    with a literal character is far quicker than the rest."""
    tidying: tuple[Rule, ...]
    """Run on a cleaned post only when it is about to be shown."""
    stop_words: frozenset[str]
    negation: re.Pattern[str]
    """Finds, in folded text, a word that denies or negates."""
    cut_off: re.Pattern[str]
    """Finds, in a post as it was sent, the mark that a platform leaves where it cut the post short."""
    sentence_end: re.Pattern[str]
    words: Words
    phrasing: Phrasing
    segment: Callable[[str], list[str]] | None = None
    """Cuts text into pieces that, joined, give the text again."""

    def clean_lines(self, texts: Sequence[str]) -> str:
        lines = "\n".join([*(text.replace("\n", " ") for text in texts), ""])
        for pattern, replacement in self.noise:
            lines = pattern.sub(replacement, lines)
        return lines

    def clean(self, text: str) -> str:
        return self.clean_lines([text])[:-1]

    def tidy(self, cleaned: str) -> str:
        text = " ".join(cleaned.split())
        if not text.isprintable():
            text = " ".join("".join(filter(str.isprintable, text)).split())
        for pattern, replacement in self.tidying:
            text = pattern.sub(replacement, text)
        return " ".join(text.split())
