"""A bounded table of reports, grouped by what they are about."""

from bisect import insort
from collections import Counter
from collections.abc import Sequence

from msgspec import field

from crisiswire_engine.facts.belief import SEVERAL, voices
from crisiswire_engine.facts.records import Fact, Record, vouched

type Key = tuple[int, ...]

MOST_GROUPS, LONGEST_GROUP = 96, 24


class Groups(Record):
    groups: dict[Key, list[Fact]] = field(default_factory=dict)
    """Each in order of time."""

    def facts(self) -> list[Fact]:
        return sorted((fact for group in self.groups.values() for fact in group), key=lambda f: (f.seq, f.words))

    def ranked(self) -> list[list[Fact]]:
        """The best supported first, and then the latest. An author who alone reports many things comes last."""
        support = [(group, min(voices(group), SEVERAL)) for group in self.groups.values()]
        alone = Counter(group[0].author for group, count in support if count == 1)
        support.sort(
            key=lambda each: (vouched(each[0]), each[1], each[1] > 1 or -alone[each[0][0].author], each[0][-1].time),
            reverse=True,
        )
        return [group for group, _ in support]

    def file(self, key: Key, fact: Fact) -> None:
        group = self.groups.setdefault(key, [])
        insort(group, fact, key=lambda each: each.time)
        if len(group) > LONGEST_GROUP:
            group[:] = self.thinned(group)
        if len(self.groups) > MOST_GROUPS:
            kept = set(map(id, self.ranked()[: 3 * MOST_GROUPS // 4]))
            self.groups = {key: group for key, group in self.groups.items() if id(group) in kept}

    def thinned(self, group: list[Fact]) -> list[Fact]:
        return essential(group)


def essential(reports: Sequence[Fact]) -> list[Fact]:
    """The first few independent reports, the first and last that are vouched for, and the last of all."""
    first: list[Fact] = []
    for fact in reports:
        if len(first) < SEVERAL and voices([*first, fact]) > len(first):
            first.append(fact)
    sure = [fact for fact in reports if fact.vouched]
    return sorted(dict.fromkeys([*first, *sure[:1], *sure[-1:], *reports[-1:]]), key=lambda fact: fact.time)


def outweighs(later: Sequence[Fact], held: Sequence[Fact]) -> bool:
    """One account cannot overturn what several report. What is vouched for yields only to several."""
    needed = SEVERAL if vouched(held) else 2 if voices(held) >= SEVERAL else 1
    return vouched(later) or voices(later) >= needed
