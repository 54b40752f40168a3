"""Changes to a marked post that keep its labels true, so that a network cannot lean on one event's names and habits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from crisiswire_engine.labels import COUNTS, Tag
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.outputs import FLAGS, WORTHS
from crisiswire_engine.training.reader.marked import Edit, Marked

_HASHTAG = re.compile(r"#[^#\s]{2,16}#|#[A-Za-z]\w+")
_PUNCTUATION = re.compile(r"(?<!\d)[,.:;!#，。：；！、【】]+|[,.，。](?!\d)")
SHORT = 160


class Variants:
    def __init__(self, posts: Sequence[Marked], language: Language, seed: int) -> None:
        self._language, self._random = language, Random(seed)
        self._places, self._counts = (
            sorted({post.text[span.start : span.end] for post in posts for span in post.spans if span.tag in tags})
            for tags in ({Tag.PLACE}, COUNTS)
        )
        self._short = [post for post in posts if post.trust[-1] and len(post.text) < SHORT]
        self._chatter = [
            post for post in self._short if post.answers[WORTHS][0] and not np.nansum(post.answers[:FLAGS])
        ]

    def __call__(self, post: Marked) -> Marked:
        chance, changed = self._random.random, post
        if chance() < 0.5:
            changed = changed.edited(self._swaps(changed))
        if chance() < 0.3:
            changed = changed.edited(_blanks(_HASHTAG, changed, spare_spans=True))
        if chance() < 0.15 and post.trust[-1] and self._chatter:
            pair = [changed, self._random.choice(self._chatter if chance() < 0.7 else self._short)]
            changed = _joined(*self._random.sample(pair, 2))
        if chance() < 0.1:
            changed = changed.edited(_blanks(_PUNCTUATION, changed))
        if chance() < 0.2:
            text = self._random.choice([str.lower, str.lower, str.upper, str.title])(changed.text)
            changed = replace(changed, text=text) if len(text) == len(changed.text) else changed
        return changed.cleaned(self._language) if changed.text.strip() else post

    def _swaps(self, post: Marked) -> Iterator[Edit]:
        random, free = self._random, 0
        for span in sorted(post.spans, key=lambda span: (span.start, -span.end)):
            old = post.text[span.start : span.end]
            if span.start < free or any(span.start < other.end < span.end for other in post.spans):
                continue
            if span.tag is Tag.PLACE and random.random() < 0.7:
                new = random.choice(self._places)
                new = new.replace(" ", "") if post.text[span.start - 1 : span.start] == "#" else new
            elif span.tag in COUNTS and old[0].isdigit():
                new = random.choice(self._counts) if random.random() < 0.5 else str(int(10 ** random.uniform(0.3, 4)))
            else:
                continue
            free = span.end
            yield span.start, span.end, new


def _blanks(pattern: re.Pattern[str], post: Marked, *, spare_spans: bool = False) -> Iterator[Edit]:
    kept = [span for span in post.spans if spare_spans and span.tag is not Tag.PLACE]
    for match in pattern.finditer(post.text):
        if not any(span.start < match.end() and match.start() < span.end for span in kept):
            yield *match.span(), " "


def _joined(first: Marked, second: Marked) -> Marked:
    shift, answers = len(first.text) + 3, np.fmax(first.answers, second.answers)
    answers[WORTHS] = max(first.answers[WORTHS], second.answers[WORTHS], key=np.argmax)
    moved = (span._replace(start=span.start + shift, end=span.end + shift) for span in second.spans)
    stop = " . " if first.text.isascii() else " 。 "
    places, addresses, others = map(min, first.trust, second.trust, strict=True)
    text, spans = first.text + stop + second.text, (*first.spans, *moved)
    return Marked(text, first.event, answers, spans, (places, addresses, others))
