"""Resuming a fold from a stop gives what folding everything again would. The posts are fictional."""

import random

import msgspec
import pytest

from crisiswire_engine import snapshot
from crisiswire_engine.facts import folding
from crisiswire_engine.facts.marks import Mark
from crisiswire_engine.facts.reposts import wording_of
from crisiswire_engine.labels import Verdict
from scripted import Scripted, at


def believed(events):
    return [msgspec.to_builtins(event.trackers) for event in events.all]


@pytest.mark.parametrize("seed", range(6))
def test_stops_change_nothing_whatever_is_marked_undone_deleted_or_asked(seed, monkeypatch):
    def run(leg_findings, asking):
        monkeypatch.setattr(folding, "LEG_FINDINGS", leg_findings)
        chance, stream = random.Random(seed), Scripted()
        for step in range(1, 50):
            hours, marks, stored = step + chance.choice([0, 0, -9]), stream.ledger.marks, list(stream.log.stored)
            stream.say(f"{hours} a{step % 7} 2 {{p=Brannock}} flood: {{D={step // 3 + 2}}} people, report{step}")
            action = chance.randrange(8) if stored else -1
            if action < 2 and stored:
                wording = wording_of(stream.archive.doc(chance.choice(stored)))
                marks.add(Mark(step, Verdict(chance.randrange(1, 4)), (wording,)))
            elif action == 2 and len(marks):
                marks.remove(chance.choice(list(marks)).id)
            elif action == 3:
                stream.delete([chance.choice(stored)])
            elif action == 4 and asking:
                stream.restore(snapshot.decode(snapshot.encode(stream.state())))
            if chance.random() < 0.5 and asking:
                stream.ledger.events()
        return [believed(stream.ledger.events_before(at(hours))) for hours in (5, 21, 40, 99)]

    assert run(3, asking=True) == run(10**6, asking=False)
