"""A post with its time, voice and places worked out: what an extractor reads."""

import re
from bisect import bisect_left
from collections.abc import Set
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from xxhash import xxh3_64_intdigest

from crisiswire_engine.facts.records import NOWHERE, Fact, Stretch, Where
from crisiswire_engine.labels import Tag
from crisiswire_engine.places import Context, Place
from crisiswire_engine.posts import Doc, StoredPost

TAGGED = re.compile(r"#[A-Za-z0-9_]*$")
AND = {"、", "和", "及", " and ", ", and ", " & "}


class Mention(NamedTuple):
    words: Stretch
    where: Where
    place: Place | None
    nested: bool = False
    """The gazetteer lacks it, and the post says that it lies in another."""


def moment(post: StoredPost) -> int:
    """Posts that arrive together, with no time or one in the future, keep their order."""
    return post.time if post.has_own_time and post.time <= post.arrival else post.arrival + post.seq


def place_names(doc: Doc) -> list[str]:
    return [doc.cleaned[span.start : span.end] for span in doc.spans(Tag.PLACE)]


@lru_cache(4096)
def name_key(name: str) -> int:
    return xxh3_64_intdigest("".join(filter(str.isalnum, name.lower())).encode()) >> 2


class Scene:
    def __init__(self, doc: Doc, context: Context, trusted: Set[int]) -> None:
        post = doc.post
        self.doc, self.time, self.trusted = doc, moment(post), post.author_key in trusted
        quoted = doc.language.words.quoted_author.search(post.text, 0, 400) if "@" in post.text else None
        self.voice = xxh3_64_intdigest(quoted[1].encode()) if quoted else post.author_key
        spans = doc.spans(Tag.PLACE)
        self.context, self.names = context, place_names(doc)
        self.mentions = [
            Mention((span.start, span.end), place.lineage if place else _unlisted(name), place)
            for span, name, place in zip(spans, self.names, context.resolve(self.names) if spans else (), strict=True)
        ]

    def fact(self, kind: int, value: int, words: Stretch, place: Mention | None = None, **rest: Any) -> Fact:
        """It is attributed to the authority that the post names nearest to it."""
        post, sources = self.doc.post, self.doc.spans(Tag.SOURCE)
        source = min(sources, key=lambda span: abs(span.start - words[0])) if sources else None
        return Fact(
            *(post.seq, post.fingerprint, self.time, post.author_key, self.voice, kind, value, words),
            *((place.where, place.words) if place else ((), NOWHERE)),
            source_words=(source.start, source.end) if source else NOWHERE,
            trusted=self.trusted,
            **rest,
        )

    def sentence(self, words: Stretch) -> Stretch:
        ends = self._sentence_ends
        at = bisect_left(ends, words[1], 1, len(ends) - 1)
        return ends[at - 1], ends[at]

    @cached_property
    def _sentence_ends(self) -> list[int]:
        text = self.doc.cleaned
        return [0, *(found.end() for found in self.doc.language.sentence_end.finditer(text)), len(text)]

    def place_of(self, words: Stretch) -> Mention | None:
        """The place that these words are about: the nearest in their sentence, or the smallest of a run of names."""
        if not self.mentions:
            return None
        start, end = self.sentence(words)
        text = self.doc.cleaned
        found = [each for each in self.mentions if start <= each.words[0] < end]
        spoken = [each for each in found if not _in_hashtag(text, each.words[0])]
        spoken = spoken or (found if len({each.where for each in found}) == 1 else [])
        if not spoken:
            return None
        # Chinese names the place before what happened there.
        before = [each for each in spoken if each.words[0] < words[1]] if self.doc.language.segment else []
        nearest = min(before or spoken, key=lambda each: max(each.words[0] - words[1], words[0] - each.words[1]))
        for each in spoken:
            first, second = sorted((each.words, nearest.words))
            if 0 <= second[0] - first[1] <= len(" in ") and _within(each, nearest, text[first[1] : second[0]]):
                nearest = each._replace(nested=not each.place)
        return None if any(_listed(each, nearest, text) for each in spoken) else nearest


def _in_hashtag(text: str, at: int) -> bool:
    return bool(TAGGED.search(text, max(at - 30, 0), at))


def _within(one: Mention, other: Mention, between: str) -> bool:
    """Where the gazetteer cannot say, the smaller comes first in "Ostley in Brannock", and last in 青岚省石门县."""
    if one.place and other.place:
        return one.place.inside(other.place)
    return between in (" in ", ", ") if one.words < other.words else not between


def _listed(one: Mention, other: Mention, text: str) -> bool:
    """What is said of several places together is said of none of them."""
    first, second = sorted((one.words, other.words))
    return one.where != other.where and text[first[1] : second[0]] in AND


@lru_cache(4096)
def _unlisted(name: str) -> Where:
    return (-name_key(name[:-1] if len(name) > 2 and name[-1] in "省市县区州" else name),)
