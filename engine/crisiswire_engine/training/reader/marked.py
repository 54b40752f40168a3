"""Posts with their flags and spans, and the notation of the files that hold them (see docs/labelling.md)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crisiswire_engine.kernel import Floats
from crisiswire_engine.labels import Flag, Span, Standing, Tag
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.outputs import FLAGS, KINDS_OF_CALL, POST_OUTPUTS, WORTHS

FLAG_LETTERS = dict(zip("RMBWSPGohkdfnrtme", list(Flag)[1:], strict=True))
COUNT_LETTERS = dict(zip("DIMTE", Tag, strict=False))
STANDING_LETTERS = dict(zip(["c", "", "f", "w", "p", "x"], Standing, strict=True))
OTHER_TAGS = {"p": Tag.PLACE, "a": Tag.ADDRESS, "n": Tag.PEOPLE, "v": Tag.VULNERABLE, "by": Tag.SOURCE}
UNSURE, FOREIGN = "?", "x"
UNSURE_CALL = 0.55
_BRACE = re.compile(r"\{([^={}]+)=|\}")

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Marked:
    text: str
    event: str
    answers: Floats
    """The probability of each of the tagger's outputs for the post, or NaN where it is not known."""
    spans: tuple[Span, ...] = ()
    trust: tuple[float, float, float] = (1, 1, 1)
    """How much to learn from each layer of spans: 0 where it was not labelled."""

    def edited(self, edits: Iterable[Edit]) -> Marked:
        """Replace stretches that do not overlap. A span grows and shrinks with the edits inside it."""
        text, spans = self.text, self.spans
        for start, end, new in sorted(edits, reverse=True):
            text, growth = text[:start] + new + text[end:], len(new) - (end - start)
            spans = tuple(
                span._replace(
                    start=span.start + growth if span.start >= end else min(span.start, start),
                    end=span.end if span.end <= start else max(span.end, end) + growth,
                )
                if span.end > start
                else span
                for span in spans
            )
        return replace(self, text=text, spans=tuple(span for span in spans if span.start < span.end))

    def cleaned(self, language: Language) -> Marked:
        """The post as the tagger gets it, with its spans moved to match."""
        post = self
        while language.clean(post.text) != post.text:
            for rule in language.noise:
                found = rule.pattern.finditer(post.text)
                new = rule.replacement
                post = post.edited((*match.span(), new if isinstance(new, str) else new(match)) for match in found)
        return post


def unknown_answers() -> Floats:
    return np.full(POST_OUTPUTS, np.nan, np.float32)


def answers_of(head: str) -> Floats:
    """From a worth and the letters of flags, such as `0RM`. The kinds of help are learnt only from calls."""
    answers, flags = np.zeros(POST_OUTPUTS, np.float32), Flag(0)
    for letter in head[1:].replace(UNSURE, ""):
        flags |= FLAG_LETTERS[letter]
    answers[:FLAGS] = [flag in flags for flag in Flag]
    answers[WORTHS][int(head[0])] = 1
    if flags & KINDS_OF_CALL:
        answers[0] = UNSURE_CALL if UNSURE in head else 1
    else:
        answers[:FLAGS][[flag in KINDS_OF_CALL for flag in Flag]] = np.nan
    return answers


def span_of(tag: str, start: int, end: int) -> Span:
    if tag in OTHER_TAGS:
        return Span(OTHER_TAGS[tag], start, end)
    if tag[-1] in "+-":
        return Span(Tag[tag[:-1].upper()], start, end, up=tag[-1] == "+")
    standing = STANDING_LETTERS[tag[1:].removesuffix("s")]
    return Span(COUNT_LETTERS[tag[0]], start, end, standing=standing, subset=tag[-1] == "s")


def from_inline(line: str, event: str) -> Marked:
    """Reads `0R Send a boat to {a=9 Cobb Lane, {p=Brayton}}`."""
    head, marked = line.split(" ", 1)
    text, read, spans = "", 0, []
    opened: list[tuple[str, int]] = []
    for brace in _BRACE.finditer(marked):
        text, read = text + marked[read : brace.start()], brace.end()
        if brace[1]:
            opened.append((brace[1], len(text)))
        else:
            spans.append(span_of(*opened.pop(), len(text)))
    return _labelled(text + marked[read:], event, head, spans)


def from_offsets(text: str, event: str, head: str, spans: Sequence[str]) -> Marked:
    """Each span is written `TAG:START:END`."""
    parts = (span.split(":") for span in spans)
    return _labelled(text, event, head, [span_of(tag, int(start), int(end)) for tag, start, end in parts])


def _labelled(text: str, event: str, head: str, spans: Sequence[Span]) -> Marked:
    """Addresses are marked only in calls. An outcome's is wanted too, so there the lack of one teaches nothing."""
    answers = answers_of(head)
    addresses = 1 if answers[0] or any(span.tag is Tag.ADDRESS for span in spans) else 0 if "k" in head else 0.1
    return Marked(text, event, answers, tuple(spans), (1, addresses, 1))
