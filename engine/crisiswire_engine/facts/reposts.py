"""Whether one post only passes another on: as a copy, cut short, or quoted with a remark that tells nothing."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec import Struct

from crisiswire_engine.kernel import Hashes
from crisiswire_engine.labels import STATING, Flag
from crisiswire_engine.posts import Doc
from crisiswire_engine.text.tokens import NUMBER, STOP_WORD

FEWEST_TERMS = 4
"""A post with fewer, hashtags and asides apart, is passed on only by its exact copies."""
LONG_STUMP = 12
SHORT_REMARK = 4
RUN, ENOUGH = 3, 2
_FIRST, _SECOND = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)


class Wording(Struct, frozen=True, array_like=True, dict=True):
    """A post as hashes of its words. Marks store it, so its fields are part of the storage format."""

    words: tuple[int, ...]
    stop_words: frozenset[int]
    numbers: frozenset[int]
    negations: frozenset[int]
    cut_off: bool
    optional: frozenset[int] = frozenset()
    """Words that stand only in hashtags and asides."""
    telling: frozenset[int] = frozenset()
    """Words of places, counts, states and pleas."""
    flags: int = 0

    @cached_property
    def terms(self) -> list[int]:
        return [word for word in self.words if word not in self.stop_words]

    @cached_property
    def core(self) -> frozenset[int]:
        return frozenset(self.terms) - self.optional

    @cached_property
    def is_slight(self) -> bool:
        return len(self.core) < FEWEST_TERMS

    @cached_property
    def anchors(self) -> list[int]:
        """Some of its `runs`, from its start and from each eighth, of which a repost has ENOUGH. Some count twice."""
        whole, *keys = runs(np.array(self.terms, np.uint64)).tolist()
        keys = [key for at, key in enumerate(keys) if self.core.issuperset(self.terms[at : at + RUN])] or keys
        parts = [keys[:2], keys[2:4], *(keys[len(keys) * at // 8 : len(keys) * (at + 1) // 8] for at in range(8))]
        chosen = set() if self.is_slight else {min(part) for part in parts if part}
        return [*chosen] * (1 if len(chosen) >= 6 else ENOUGH) + [whole] * ENOUGH

    def is_near(self, terms: frozenset[int]) -> bool:
        """A quick test that is true of the terms of every repost."""
        return len(self.core & terms) >= min(len(self.core) // 2 - 1, LONG_STUMP - 1)


def runs(terms: Hashes) -> Hashes:
    """A key for all the terms together, then one for each three in a row."""
    return np.concatenate([terms.sum(keepdims=True), terms[:-2] * _FIRST + terms[1:-1] * _SECOND + terms[2:]])


def wording_of(doc: Doc) -> Wording:
    tokens, span, language = doc.tokens, doc.tokens.span(doc.index), doc.language
    kept, offset = np.flatnonzero(tokens.kinds[span] <= STOP_WORD) + span.start, tokens.lines[doc.index, 0]
    hashes, kinds = tokens.hashes[kept], tokens.kinds[kept]
    starts, ends = tokens.starts[kept] - offset, tokens.ends[kept] - offset

    def among(stretches: Iterable[tuple[int, int]]) -> set[int]:
        return {at for start, end in stretches for at in range(ends.searchsorted(start + 1), starts.searchsorted(end))}

    def found(pattern: re.Pattern[str]) -> set[int]:
        return among(each.span() for each in pattern.finditer(doc.folded))

    def words(positions: Iterable[int]) -> frozenset[int]:
        return frozenset(hashes[list(positions)].tolist())

    asides, numbers = found(language.words.aside), frozenset(hashes[kinds == NUMBER].tolist())
    needed = set(range(len(hashes))) - asides - found(language.words.hashtag)
    return Wording(
        tuple(hashes.tolist()),
        frozenset(hashes[kinds == STOP_WORD].tolist()),
        numbers,
        words(found(language.negation) - asides),
        doc.cut_off,
        frozenset(hashes.tolist()) - words(needed) - numbers,
        words(among((each.start, each.end) for each in doc.study.spans) | found(language.words.plea)),
        int(doc.study.flags),
    )


def is_repost(post: Wording, other: Wording, *, freely: bool = False) -> bool:
    """`freely`, a remark that the post adds may name places and needs too."""
    if post.words == other.words:
        return True
    if post.is_slight or other.is_slight:
        return False
    unshared = min(len(post.core - other.core - other.optional), len(other.core - post.core - post.optional))
    if unshared > (RUN + SHORT_REMARK if post.cut_off or other.cut_off else 0):
        return False
    if _same(post, post.words, other, other.words, freely):
        return True
    if post.cut_off and (cut := _cut_like(post, other)) and _same(post, cut[0], other, cut[1], freely):
        return True
    return bool(other.cut_off and (cut := _cut_like(other, post)) and _same(post, cut[1], other, cut[0], freely))


def _cut_like(stump: Wording, whole: Wording) -> tuple[Sequence[int], Sequence[int]] | None:
    """The words of both, up to the stump's last whole one. A cut can spoil the last two."""
    for end in range(len(stump.words), len(stump.words) - 3, -1):
        kept, tail = stump.words[:end], stump.words[end - RUN : end]
        stops = [at for at in range(RUN, len(whole.words) + 1) if whole.words[at - RUN : at] == tail]
        if stops and len(stump.core.intersection(kept)) >= max(min(len(whole.core) / 2, LONG_STUMP), FEWEST_TERMS):
            stop = min(stops, key=lambda at: abs(at - end))
            denied_later = whole.flags & Flag.DENIAL and not whole.negations.isdisjoint(whole.words[stop:])
            return None if denied_later else (kept, whole.words[:stop])
    return None


def _same(post: Wording, ours: Sequence[int], other: Wording, theirs: Sequence[int], freely: bool) -> bool:
    added, dropped = set(ours).difference(theirs), set(theirs).difference(ours)
    negations = post.negations | other.negations
    if [word for word in sorted(ours) if word in negations] != [word for word in sorted(theirs) if word in negations]:
        return False
    if added & post.numbers or dropped & other.numbers or (added & post.telling and dropped & other.telling):
        return False
    added, dropped = added - post.optional, dropped - other.optional
    if added and dropped:
        return False
    optional = post.optional | other.optional
    longer, said, quoted = (other, theirs, ours) if dropped else (post, ours, theirs)
    said, quoted = ([word for word in words if word not in optional] for words in (said, quoted))
    remark, claim = (added | dropped) - longer.stop_words, set(quoted) & longer.core
    tells = (added | dropped) & longer.telling or len(remark) > max(SHORT_REMARK, len(claim) / 2)
    repeats = remark and any(said.count(word) > quoted.count(word) for word in longer.telling)
    if (tells or repeats) and not (freely and added):
        return False
    if remark and (len(remark) > len(claim) or (post.flags ^ other.flags) & longer.flags & STATING):
        return False
    # Two clauses may change places, unless there is a remark. More than that can give a count to other people.
    pairs, quoted_pairs = (set(pairwise(w for w in words if w in longer.core)) for words in (said, quoted))
    return len(quoted_pairs - pairs) <= (not remark)
