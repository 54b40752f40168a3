"""Turns facts, which are numbers and positions, back into the words of their posts."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, partial

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.counts import qualifier
from crisiswire_engine.facts.figures import Count
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.records import NOWHERE, Fact, Stretch, Where
from crisiswire_engine.facts.scene import moment
from crisiswire_engine.labels import Standing, Verdict
from crisiswire_engine.lane import Lane
from crisiswire_engine.places import Gazetteer
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Figure, Named, Statement, Step

MOST_QUOTED = 5
LONGEST_QUOTE = 2000
"""Characters of a post that a statement quotes, which keeps a summary within a message's limit."""


def best_first(reports: Sequence[Fact]) -> list[Fact]:
    """The best few: what is vouched for, then what names its source, then the latest."""
    return sorted(reports, key=lambda f: (not f.verified, not f.trusted, f.source_words == NOWHERE, -f.time))[
        :MOST_QUOTED
    ]


@dataclass(frozen=True)
class Evidence:
    archive: Archive
    lanes: Mapping[str, Lane]
    marks: Marks
    gazetteer: Gazetteer
    trusted: Set[int]

    def words(self, seq: int, words: Stretch) -> str:
        return self.archive.doc(seq).cleaned[words[0] : words[1]]

    def named(self, seq: int, words: Stretch, where: Where) -> Named | None:
        if not where:
            return None
        return Named(self.words(seq, words), self.gazetteer.get(where[-1]) if where[0] > 0 else None)

    def place_of(self, fact: Fact) -> Named | None:
        return self.named(fact.seq, fact.place_words, fact.place)

    def report_of(self, doc: Doc) -> Fact:
        """The post as a report of whatever it says, to be weighed against others."""
        post, verified = doc.post, self.marks.verdict(doc) == Verdict.VERIFIED
        head = post.seq, post.fingerprint, moment(post), post.author_key, post.author_key
        return Fact(*head, 0, 0, NOWHERE, trusted=post.author_key in self.trusted, verified=verified)

    def told(self, reports: Sequence[Fact]) -> Statement:
        return self.statement(self.archive.docs(dict.fromkeys(fact.seq for fact in best_first(reports))))

    def statement(self, docs: Sequence[Doc], text: str = "") -> Statement:
        """Quotes the first post, unless a text is given."""
        wordings: dict[int, Doc] = {}
        for doc in docs:
            wordings.setdefault(doc.post.fingerprint, doc)
        docs = list(wordings.values())
        text = text or docs[0].tidied
        if len(text) > LONGEST_QUOTE:
            text = text[:LONGEST_QUOTE].rstrip("0123456789,.") + "…"
        posts = authors = 0
        for code, lane in self.lanes.items():
            if written := [doc.post for doc in docs if doc.post.language == code]:
                named = [post.author_key for post in written if post.author]
                counts = lane.repeats.together([post.fingerprint for post in written], named)
                posts, authors = posts + counts[0], authors + counts[1]
        return Statement(text, tuple(docs), posts, authors, self.marks.find(docs[0]))

    def figure(self, count: Count) -> Figure:
        best = count.reports[0]
        self.archive.docs(fact.seq for fact in (*count.reports, *count.history))
        said = self.statement(self.archive.docs(dict.fromkeys(fact.seq for fact in count.reports)))
        return Figure(
            count.kind,
            count.value,
            self._qualifier(best),
            replace(said, authors=min(count.voices, said.authors)),
            count.standing,
            self.words(best.seq, best.source_words),
            self.place_of(best),
            alone=count.voices == 1,
            trusted=any(fact.trusted for fact in count.reports),
            conflicting=count.conflicting,
            history=tuple(Step(f.value, self._qualifier(f), self.archive.doc(f.seq)) for f in count.history),
        )

    def _qualifier(self, fact: Fact) -> str:
        return (
            "feared" if fact.standing == Standing.FEARED else self.archive.doc(fact.seq).once(_qualifiers)(fact.words)
        )


def _qualifiers(doc: Doc) -> Callable[[Stretch], str]:
    return cache(partial(qualifier, doc))
