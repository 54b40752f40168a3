"""What the algorithms need to know of a language."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Replacement = str | Callable[[re.Match[str]], str]
Rule = tuple[re.Pattern[str], Replacement]


def rule(pattern: str, replacement: Replacement = " ") -> Rule:
    return re.compile(pattern, re.MULTILINE), replacement


# NUL separates the segmenter's words.
COMMON_NOISE = (
    rule("\0"),
    rule(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]).replace("\n", " ")),
    rule(r"https?:[!-~]*"),
    rule(r"pic\.twitter\.com/[!-~]*"),
)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    script: int
    noise: tuple[Rule, ...]
    """Run on every post, a batch at a time with a post on each line, so no rule may match a newline.
    A rule that starts with a literal is several times faster than one that does not."""
    tidying: tuple[Rule, ...]
    """Run on a cleaned post only when it is about to be shown."""
    stop_words: frozenset[str]
    negation: re.Pattern[str]
    """Finds, in folded text, a word that denies or negates."""
    cut_off: re.Pattern[str]
    """Finds, in a post as it was sent, the mark that a platform leaves where it cut the post short."""
    sentence_end: re.Pattern[str]
    segment: Callable[[str], list[str]] | None = None
    """Cuts text into pieces that, joined, give the text again."""

    def clean_lines(self, texts: Sequence[str]) -> str:
        return _apply(self.noise, "\n".join([*[text.replace("\n", " ") for text in texts], ""]))

    def clean(self, text: str) -> str:
        return self.clean_lines([text])[:-1]

    def tidy(self, cleaned: str) -> str:
        text = " ".join(cleaned.split())
        if not text.isprintable():
            text = " ".join("".join(filter(str.isprintable, text)).split())
        return " ".join(_apply(self.tidying, text).split())


def _apply(rules: tuple[Rule, ...], text: str) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text
