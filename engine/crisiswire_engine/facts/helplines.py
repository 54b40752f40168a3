"""Posts that give numbers to ring."""

from collections.abc import Iterator

from crisiswire_engine.facts.groups import Groups
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.scene import Scene, name_key
from crisiswire_engine.labels import Flag
from crisiswire_engine.posts import Doc
from crisiswire_engine.text.phones import Phone, find_phones, find_short_codes

MOST_NUMBERS = 12
LAST_DIGITS = 7
"""A number is the same with or without its prefixes."""


def numbers_in(doc: Doc) -> list[Phone]:
    """Less a last one that may have lost its end."""
    phones = sorted([*find_phones(doc.cleaned, eager=True), *find_short_codes(doc.cleaned)])
    if phones and doc.cut_off and not any(map(str.isalnum, doc.cleaned[phones[-1].end :])):
        phones.pop()
    return list({phone.digits: phone for phone in phones}.values())[:MOST_NUMBERS]


def extract_helplines(scene: Scene) -> Iterator[Fact]:
    """`subject` has a hash of each number. A caller's own number is never a helpline."""
    flags = scene.doc.study.flags
    if Flag.HELPLINE in flags and Flag.CALL not in flags and (phones := numbers_in(scene.doc)):
        subject = tuple(sorted({name_key(phone.digits[-LAST_DIGITS:]) for phone in phones}))
        yield scene.fact(0, 0, (phones[0].start, phones[0].end), subject=subject)


class Helplines(Groups):
    extract = staticmethod(extract_helplines)

    def add(self, fact: Fact) -> None:
        """Only posts with just the same numbers go together, so that none can slip its own in beside a known one."""
        self.file(fact.subject, fact)
