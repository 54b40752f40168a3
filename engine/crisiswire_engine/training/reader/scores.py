"""How well a reader finds what posts are marked with."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from crisiswire_engine.labels import COUNTS, FACILITIES, Flag, Span, Standing, Tag
from crisiswire_engine.reader import Reader
from crisiswire_engine.reader.outputs import KINDS_OF_CALL, WORTHS
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.reader.marked import UNSURE_CALL, Marked

CURRENT = (Standing.CONFIRMED, Standing.REPORTED, Standing.FEARED)


def f1_scores(reader: Reader, posts: Sequence[Marked]) -> dict[str, tuple[float, int]]:
    """For each kind of finding, its F1 and how many the posts have. Unsure calls count neither way."""
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for post, study in zip(posts, reader.study(tokenize([post.text for post in posts], reader.language)), strict=True):
        flags = Flag(sum(flag for flag, answer in zip(Flag, post.answers, strict=False) if answer > 0))
        wanted = set(_findings(post.text, flags, int(post.answers[WORTHS].argmax()), post.spans))
        found = set(_findings(post.text, study.flags, study.worth, study.spans))
        for side, findings in (("wanted", wanted), ("found", found), ("both", wanted & found)):
            for kind, _ in findings:
                tallies[kind][side] += not (kind.startswith("call") and abs(post.answers[0] - UNSURE_CALL) < 0.01)
    return {
        kind: (2 * tally["both"] / (tally["wanted"] + tally["found"]), tally["wanted"])
        for kind, tally in sorted(tallies.items())
        if tally["wanted"]
    }


def _findings(text: str, flags: Flag, worth: float, spans: Iterable[Span]) -> Iterator[tuple[str, Hashable]]:
    yield from (("call's kind" if flag in KINDS_OF_CALL else str(flag.name).lower(), flag) for flag in flags)
    if worth > 1.25:
        yield "worth a line", None
    for span in spans:
        words = text[span.start : span.end].lower()
        if span.tag in COUNTS:
            yield "count", (span.tag, words)
            if span.standing in CURRENT and not span.subset:
                yield "current total", (span.tag, words)
        elif span.tag in FACILITIES:
            yield "facility's state", (span.tag, span.up)
        elif span.tag in (Tag.PLACE, Tag.SOURCE):
            yield span.tag.name.lower(), words
        elif Flag.CALL in flags:
            yield f"call's {span.tag.name.lower()}", words
