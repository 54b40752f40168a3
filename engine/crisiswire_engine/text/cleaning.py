"""Takes the noise out of posts. Few posts have any one kind, so a rule is run only on those that have its sign."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Codes, Ints, indices, kernel
from crisiswire_engine.sketches.hashing import code_points
from crisiswire_engine.text.characters import PLANE

Replacement = str | Callable[[re.Match[str]], str]


class Noise(NamedTuple):
    signs: tuple[str, ...]
    """Wherever the pattern matches, the post has one of these. A language's signs total at most 63 characters."""
    pattern: re.Pattern[str]
    replacement: Replacement

    def may_leave(self, sign: str) -> bool:
        """Whether the rule can put the sign in a post that lacked it."""
        if not isinstance(self.replacement, str):
            return True
        return not set(sign).isdisjoint(self.replacement) if self.replacement else len(sign) > 1


def noise(signs: str | tuple[str, ...], pattern: str, replacement: Replacement = " ") -> Noise:
    return Noise((signs,) if isinstance(signs, str) else signs, re.compile(pattern), replacement)


class Cleaner:
    """Gives what running every rule in order on every post would."""

    def __init__(self, rules: Sequence[Noise]) -> None:
        self._places = np.zeros(PLANE, np.int64)
        self._firsts, bit = 0, 1
        lasts: dict[str, int] = {}
        for sign in dict.fromkeys(sign for rule in rules for sign in rule.signs):
            self._firsts |= bit
            for character in sign:
                self._places[ord(character)] |= bit
                lasts[sign], bit = bit, bit << 1
        self._needs = np.array([sum(lasts[sign] for sign in rule.signs) for rule in rules])
        self._leaves = np.array([sum(lasts[sign] for sign in lasts if rule.may_leave(sign)) for rule in rules])
        self._apply = [partial(rule.pattern.sub, rule.replacement) for rule in rules]

    def clean(self, texts: Sequence[str]) -> list[str]:
        cleaned, apply = list(texts), self._apply
        codes, lengths = code_points("".join(texts)), np.fromiter(map(len, texts), np.int64, len(texts))
        posts, rules = _suspects(codes, lengths, self._places, self._firsts, self._needs, self._leaves)
        for post, rule in zip(posts.tolist(), rules.tolist(), strict=True):
            cleaned[post] = apply[rule](cleaned[post])
        return cleaned


@kernel
def _suspects(codes: Codes, lengths: Ints, places: Ints, firsts: int, needs: Ints, leaves: Ints) -> tuple[Ints, Ints]:
    """Each post with each rule that may match it, by shift-and: a bit stands for a sign matched up to one character."""
    posts, rules = np.empty(len(lengths) * len(needs), np.int64), np.empty(len(lengths) * len(needs), np.int64)
    count = start = 0
    for post in range(len(lengths)):
        matched = found = 0
        for position in indices(start, start + lengths[post]):
            matched = (matched << 1 | firsts) & places[min(codes[position], np.uint32(PLANE - 1))]
            found |= matched
        start += lengths[post]
        for rule in range(len(needs)):
            if found & needs[rule]:
                posts[count], rules[count] = post, rule
                count += 1
                found |= leaves[rule]
    return posts[:count], rules[:count]
