"""Posts that deny a claim. The claim itself is looked for when a report is made."""

from collections.abc import Iterator

from crisiswire_engine.claims import is_denial
from crisiswire_engine.facts.groups import Groups
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.labels import Flag

MOST_TERMS = 24
SAME_DENIAL = 0.5


def extract_denials(scene: Scene) -> Iterator[Fact]:
    """`subject` has the post's first distinct terms."""
    doc = scene.doc
    if is_denial(doc) and Flag.CALL not in doc.study.flags and len(doc.terms):
        subject = tuple(dict.fromkeys(doc.terms.tolist()))[:MOST_TERMS]
        yield scene.fact(0, 0, (0, len(doc.cleaned)), subject=subject)


class Denials(Groups):
    extract = staticmethod(extract_denials)

    def add(self, fact: Fact) -> None:
        terms = set(fact.subject)
        alike = (key for key in self.groups if len(terms.intersection(key)) > SAME_DENIAL * max(len(terms), len(key)))
        self.file(next(alike, fact.subject), fact)
