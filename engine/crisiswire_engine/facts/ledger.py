"""The facts of a stream. Its events are always what its journal and its marks give, in order."""

from collections.abc import Set

import msgspec
import numpy as np

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.calls.tracker import Calls
from crisiswire_engine.facts.calls.wordings import is_doubtful
from crisiswire_engine.facts.event import Event
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.findings import Finding, findings_of
from crisiswire_engine.facts.folding import Folded, Folding
from crisiswire_engine.facts.journal import Journal, Pages, Shelf
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.records import Record
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.labels import STATING, Tag
from crisiswire_engine.places import Context, Gazetteer
from crisiswire_engine.posts import Doc
from crisiswire_engine.state import State, gather, scatter

EVERY_PLACE_UP_TO = 1024
"""After this many posts, the stream's whereabouts are learnt from its sample alone."""


class Saved(Record):
    pages: Pages
    folded: Folded


class Ledger:
    def __init__(self, gazetteer: Gazetteer, archive: Archive, shelf: Shelf, marks: Marks, trusted: Set[int]) -> None:
        self.context, self.marks, self.trusted = Context(gazetteer), marks, trusted
        self._archive, self._shelf = archive, shelf
        self.calls = Calls(archive, self.scene, trusted)
        self._open(Saved(Pages(), Folded()))

    def scene(self, doc: Doc) -> Scene:
        return Scene(doc, self.context, self.trusted)

    def add(self, doc: Doc, posts: int, *, copy: bool) -> None:
        """`posts` is how many situational posts this one stands for. A copy adds only to its event's size."""
        study = doc.study
        if not (
            posts or study.flags & STATING or is_doubtful(study) or any(span.tag <= Tag.ORDER for span in study.spans)
        ):
            return
        scene = self.scene(doc)
        if not copy:
            if scene.names and (posts or doc.post.seq < EVERY_PLACE_UP_TO):
                self.context.observe(scene.names)
            self.calls.add(scene)
        if findings := list(findings_of(scene, posts, copy=copy)):
            self._journal.add(findings)
            self._folding.add(findings, doc, self.marks)

    def forget(self, seqs: Set[int]) -> set[int]:
        """Returns those of the posts that had facts."""
        self.calls.forget(seqs)
        gone = self._journal.forget(seqs)
        if gone:
            self._folding.changed(gone[0].seq)
        return {finding.seq for finding in gone if finding.facts}

    def reinstate(self, doc: Doc) -> None:
        """A copy takes the place of its deleted original."""
        posts = sum(finding.posts for finding in self._journal.forget({doc.post.seq}))
        self._folding.changed(doc.post.seq)
        if findings := list(findings_of(self.scene(doc), posts)):
            self._journal.add(findings)

    def events(self) -> Events:
        return self._folding.current(self.marks)

    @property
    def last_events(self) -> Events:
        """At once, and so perhaps as they were before a mark or a deletion. Their ids still hold."""
        return self._folding.folded.events

    def events_before(self, time: int) -> Events:
        """As they would be with only the posts written before this time."""
        return self._folding.until(time, self.marks)

    def about(self, doc: Doc, events: Events) -> list[tuple[Finding, Event | None]]:
        """What any post states, and of which event."""
        return [(finding, events.of(finding)) for finding in findings_of(self.scene(doc), always=True)]

    def state(self) -> State:
        saved = msgspec.msgpack.encode(Saved(self._journal.pages, self._folding.folded))
        return gather({"context": self.context, "calls": self.calls}) | {"saved": np.frombuffer(saved, np.uint8)}

    def restore(self, state: State) -> None:
        scatter({"context": self.context, "calls": self.calls}, state)
        self._open(msgspec.msgpack.decode(state["saved"].tobytes(), type=Saved))

    def _open(self, saved: Saved) -> None:
        self._journal = Journal(self._shelf, saved.pages)
        self._folding = Folding(self._journal, self._archive, self._shelf, saved.folded)
