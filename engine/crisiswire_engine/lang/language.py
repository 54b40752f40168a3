"""What the algorithms need to know of a language."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from crisiswire_engine.lang.words import Words
from crisiswire_engine.text.cleaning import Cleaner, Noise, noise

Rule = tuple[re.Pattern[str], str]


def rule(pattern: str, replacement: str = " ") -> Rule:
    return re.compile(pattern, re.MULTILINE), replacement


@lru_cache(256)
def _unescape(entity: str) -> str:
    return html.unescape(entity).replace("\n", " ")


# A newline separates posts, and NUL the segmenter's words.
COMMON_NOISE = (
    noise("\n", "\n"),
    noise("\0", "\0"),
    noise("&", r"&#?\w{2,8};", lambda entity: _unescape(entity[0])),
    noise("http", r"https?:[!-~]*"),
    noise("c.tw", r"pic\.twitter\.com/[!-~]*"),
)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    script: int
    noise: tuple[Noise, ...]
    """Taken out of every post."""
    tidying: tuple[Rule, ...]
    """Run on a cleaned post only when it is about to be shown."""
    stop_words: frozenset[str]
    negation: re.Pattern[str]
    """Finds, in folded text, a word that denies or negates."""
    cut_off: re.Pattern[str]
    """Finds, in a post as it was sent, the mark that a platform leaves where it cut the post short."""
    sentence_end: re.Pattern[str]
    words: Words
    segment: Callable[[str], list[str]] | None = None
    """Cuts text into pieces that, joined, give the text again."""

    def clean_lines(self, texts: Sequence[str]) -> str:
        return "\n".join([*self._cleaner.clean(texts), ""])

    def clean(self, text: str) -> str:
        return self._cleaner.clean([text])[0]

    def tidy(self, cleaned: str) -> str:
        text = " ".join(cleaned.split())
        if not text.isprintable():
            text = " ".join("".join(filter(str.isprintable, text)).split())
        for pattern, replacement in self.tidying:
            text = pattern.sub(replacement, text)
        return " ".join(text.split())

    @cached_property
    def _cleaner(self) -> Cleaner:
        return Cleaner(self.noise)
