"""Joins calls for help that repeat one another."""

from collections import defaultdict
from dataclasses import dataclass

from crisiswire_engine.briefing.call_book import HeldCall
from crisiswire_engine.briefing.particulars import contacts_of, place_span
from crisiswire_engine.briefing.reposts import Originals, gist_of
from crisiswire_engine.sources import Source

SAME_CONTACT_OVERLAP = 0.6
COMPARED = 8
"""How many earlier calls with the same phone number, or the same few words, a call is compared with."""


@dataclass
class Repeats:
    urgency: float
    kinds: int
    members: list[tuple[HeldCall, Source]]

    def covers(self, call: HeldCall, source: Source) -> bool:
        """Showing this group in place of that call loses no need, number to ring or place."""
        first, shown = self.members[0]
        if not first.phone and not shown.folded[place_span(shown)]:
            # What looks like a remark on a call that does not say where it is may be the place.
            words, known = gist_of(source).words, gist_of(shown).words
            return call.kinds == self.kinds and (words <= known if source.cut_off else words == known)
        return (
            call.kinds | self.kinds == self.kinds
            and (not first.phone or _digits(source) <= _digits(shown))
            and source.folded[place_span(source)].strip() in shown.folded
        )


def _digits(source: Source) -> set[str]:
    return {"".join(filter(str.isdecimal, phone)) for phone in contacts_of(source)}


class Merger:
    """A repeat is a repost, or has the same phone number, the same needs and most of the same words."""

    def __init__(self) -> None:
        self.groups: list[Repeats] = []
        self._originals = Originals(compared=COMPARED)
        self._group_of: list[Repeats] = []
        self._by_phone: defaultdict[int, list[Repeats]] = defaultdict(list)

    def add(self, urgency: float, call: HeldCall, source: Source) -> None:
        """The most urgent first."""
        gist = gist_of(source)
        near = [self._group_of[index] for index in self._originals.repeated_by(gist)]
        for other in self._by_phone[call.phone][-COMPARED:] if call.phone else ():
            words = gist_of(other.members[0][1]).words
            shared = len(words & gist.words) / max(min(len(words), len(gist.words)), 1)
            if shared >= SAME_CONTACT_OVERLAP and other.kinds == call.kinds:
                near.append(other)
        group = next((group for group in near if group.covers(call, source)), None)
        if group is None:
            self.groups.append(group := Repeats(urgency, call.kinds, []))
            self._by_phone[call.phone].append(group)
        group.members.append((call, source))
        self._originals.add(gist)
        self._group_of.append(group)
