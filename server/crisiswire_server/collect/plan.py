"""What to collect: from flags, from a TOML file, or both."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec

_HASHTAG = r"#\w{0,100}?"


class Plan(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    stream: str = ""
    language: str | None = None
    keywords: list[str] = []
    feeds: list[str] = []
    mastodon: list[str] = []
    bluesky: bool | str = False
    """True for Bluesky's own Jetstream, or another's address."""
    every: Annotated[float, msgspec.Meta(gt=0)] = 60
    timezone: str = ""
    state_dir: str = "crisiswire-collect"


def make_plan(file: Path | None, flags: dict[str, Any]) -> Plan:
    """A flag adds to the file's lists and replaces its other values. The file's paths start at its own folder."""
    plan = Plan()
    if file:
        try:
            plan = msgspec.toml.decode(file.read_text(encoding="utf-8-sig"), type=Plan)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise ValueError(f"{file}: {error}") from None
        plan.feeds = [feed if "://" in feed else str(file.parent / feed) for feed in plan.feeds]
        plan.state_dir = str(file.parent / plan.state_dir)
    for name, value in flags.items():
        if value:
            setattr(plan, name, [*getattr(plan, name), *value] if isinstance(value, tuple) else value)
    if not plan.stream:
        raise ValueError("name the stream with --stream")
    if not (plan.feeds or plan.mastodon or plan.bluesky):
        raise ValueError("give a source: --feed, --mastodon or --bluesky")
    if plan.bluesky and not Keywords(plan.keywords):
        raise ValueError("Jetstream carries every post on Bluesky, so give at least one --keyword")
    return plan


class Keywords:
    """Any one counts, at the start of a word or inside a hashtag: "rain" is in "raining", and not in "Ukraine"."""

    def __init__(self, keywords: Iterable[str]) -> None:
        words = (_folded(word).split() for keyword in keywords for word in re.split("[,，、]", keyword))
        patterns = [_pattern(parts) for parts in words if parts]
        self._search = re.compile("|".join(patterns)).search if patterns else None

    def __bool__(self) -> bool:
        return self._search is not None

    def admit(self, text: str) -> bool:
        return self._search is None or self._search(_folded(text)) is not None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _pattern(words: list[str]) -> str:
    phrase = r"\s*".join(map(re.escape, words))
    is_spaced = words[0][0].isalnum() and words[0][0] < "\u0e00"
    return rf"(?:(?<![a-z0-9\u00c0-\u0dff])|{_HASHTAG}){phrase}" if is_spaced else phrase
