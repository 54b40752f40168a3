"""Turns facts, which are numbers and positions, back into the words of their posts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.counts import qualifier
from crisiswire_engine.facts.figures import Count
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.records import Fact, Stretch, Where
from crisiswire_engine.labels import Standing
from crisiswire_engine.lane import Lane
from crisiswire_engine.places import Gazetteer
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Figure, Named, Statement, Step

LONGEST_QUOTE = 2000
"""Characters of a post that a statement quotes, which keeps a summary within a message's limit."""


@dataclass(frozen=True)
class Evidence:
    archive: Archive
    lanes: Mapping[str, Lane]
    marks: Marks
    gazetteer: Gazetteer

    def words(self, seq: int, words: Stretch) -> str:
        return self.archive.doc(seq).cleaned[words[0] : words[1]]

    def named(self, seq: int, words: Stretch, where: Where) -> Named | None:
        if not where:
            return None
        return Named(self.words(seq, words), self.gazetteer.get(where[-1]) if where[0] > 0 else None)

    def statement(self, docs: Sequence[Doc], text: str = "") -> Statement:
        """Quotes the first post, unless a text is given."""
        docs = list({doc.post.fingerprint: doc for doc in reversed(docs)}.values())[::-1] if len(docs) > 1 else docs
        text = text or docs[0].language.tidy(docs[0].cleaned)
        if len(text) > LONGEST_QUOTE:
            text = text[:LONGEST_QUOTE].rstrip("0123456789,.") + "…"
        posts = authors = 0
        for code, lane in self.lanes.items():
            if written := [doc.post for doc in docs if doc.post.language == code]:
                counts = lane.repeats.together([p.fingerprint for p in written], [p.author_key for p in written])
                posts, authors = posts + counts[0], authors + counts[1]
        return Statement(text, tuple(docs), posts, authors, self.marks.find(docs[0]))

    def figure(self, count: Count) -> Figure:
        best = count.reports[0]
        self.archive.docs(fact.seq for fact in (*count.reports, *count.history))
        said = self.statement(self.archive.docs(dict.fromkeys(fact.seq for fact in count.reports)))
        named = any(doc.post.author for doc in said.docs)
        return Figure(
            count.kind,
            count.value,
            self._qualifier(best),
            Statement(said.text, said.docs, said.posts, min(count.voices, said.authors) if named else 0, said.mark),
            count.standing,
            self.words(best.seq, best.source_words),
            self.named(best.seq, best.place_words, best.place),
            alone=count.voices == 1,
            trusted=any(fact.trusted for fact in count.reports),
            conflicting=count.conflicting,
            history=tuple(Step(f.value, self._qualifier(f), self.archive.doc(f.seq)) for f in count.history),
        )

    def _qualifier(self, fact: Fact) -> str:
        return "feared" if fact.standing == Standing.FEARED else qualifier(self.archive.doc(fact.seq), fact.words)
