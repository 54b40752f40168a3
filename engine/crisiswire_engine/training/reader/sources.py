"""The posts that the shipped readers learn from: the bundled labels, joined to the public sets' texts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from crisiswire_engine.labels import Span, Tag
from crisiswire_engine.lang import Language
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.bundled import MODEL_LABELLED, bundled_rows
from crisiswire_engine.training.reader.marked import FOREIGN, Marked, from_inline, from_offsets, unknown_answers

FICTIONAL = "fictional"
CALM, CALL_URGENCY = 0.4, 0.9
PEOPLE_S_PLACES = 0.5
"""The trust in IDRISI's spans, which leave out many names."""

Read = Callable[[str], Mapping[str, Sequence[Mapping[str, Any]]]]
"""Gives the rows of each file that matches a pattern within the data folder, by its path less `.jsonl.gz`."""


class Sources(NamedTuple):
    labelled: list[Marked]
    unlabelled: list[Marked]
    """Some have their places marked, and nothing else."""
    patterns: list[str]


def shipped_sources(language: Language, read: Read) -> Sources:
    """The events are those that the bundled labels name. No post of an evaluation briefing is among the result."""
    labels = {(row["set"], row["id"]): row for row in bundled_rows(f"{language.code}_spans_by_id.tsv")}
    english = {row["id"] for row in bundled_rows("en_by_id.tsv")}
    written = bundled_lines(f"{language.code}_spans_fictional.txt")
    labelled, unlabelled = [from_inline(line, FICTIONAL) for line in written if FOREIGN not in line.split()[0]], []
    for event in sorted({event for event, _ in labels}):
        for row in read(event)[event]:
            if label := labels.get((event, row["id"])):
                if FOREIGN not in label["head"]:
                    labelled.append(from_offsets(row["text"], event, label["head"], label["spans"].split()))
            elif "places" in row:
                spans = tuple(_people_s_places(row))
                unlabelled.append(Marked(row["text"], event, unknown_answers(), spans, (PEOPLE_S_PLACES, 0, 0)))
            elif "crisislex" not in event or row["id"] in english:
                unlabelled.append(Marked(row["text"], event, unknown_answers(), trust=(0, 0, 0)))
    invented = bundled_rows(f"{language.code}_fictional.tsv")
    unlabelled += [_rated(row["text"], float(row["urgency"] or "nan")) for row in invented]
    barred = [row["text"] for rows in read(f"briefings/{language.code}/*").values() for row in rows]
    seen = set(tokenize(barred, language).fingerprints.tolist())
    patterns = bundled_lines(f"{language.code}_spans_patterns.txt")
    return Sources(_distinct(labelled, seen, language), _distinct(unlabelled, seen, language), patterns)


def bundled_lines(name: str) -> list[str]:
    return [line for line in (MODEL_LABELLED / name).read_text(encoding="utf-8").splitlines() if line[0] != "#"]


def _rated(text: str, urgency: float) -> Marked:
    """The classifier's fictional posts are calls if they are most urgent, and are none if they are not urgent."""
    answers = unknown_answers()
    answers[0] = 1 if urgency >= CALL_URGENCY else 0 if urgency <= CALM else answers[0]
    return Marked(text, FICTIONAL, answers, trust=(0, 0, 0))


def _people_s_places(row: Mapping[str, Any]) -> Iterator[Span]:
    for place in row["places"]:
        if row["text"].startswith(place["text"], place["start"]):
            yield Span(Tag.PLACE, place["start"], place["start"] + len(place["text"]))


def _distinct(posts: Sequence[Marked], seen: set[int], language: Language) -> list[Marked]:
    """Cleaned, and without the wordings that are in `seen`, to which theirs are added."""
    kept, tokens = [], tokenize([post.text for post in posts], language)
    for post, wording, letters in zip(posts, tokens.fingerprints.tolist(), tokens.letters.sum(axis=1), strict=True):
        if letters and wording not in seen:
            seen.add(wording)
            kept.append(post.cleaned(language))
    return kept
