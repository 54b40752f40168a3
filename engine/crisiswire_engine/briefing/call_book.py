"""The calls for help made in one language, in bounded space."""

import msgspec

from crisiswire_engine.briefing.calls import FoundCall, find_calls
from crisiswire_engine.briefing.sightings import Sightings, pack, samples_of, unpack
from crisiswire_engine.posts import Batch
from crisiswire_engine.state import State

HELD_CALLS = 4000
SPARE_ROOM = 1000
WORDS_SHARE, CLASSIFIER_SHARE = 0.6, 0.27
"""Of a call's urgency. The rest is for how new it is."""


class HeldCall(msgspec.Struct, array_like=True, gc=False):
    kinds: int
    urgency: float
    phone: int
    sightings: Sightings


class CallBook:
    """The calls of one language."""

    def __init__(self) -> None:
        self.calls: dict[int, HeldCall] = {}

    def update(self, batch: Batch) -> None:
        if not (found := list(find_calls(batch))):
            return
        samples = samples_of(batch, [call[0] for call in found], batch.times)
        scores, calls = batch.labels.urgency.tolist(), self.calls
        for (post, kinds, pressure, key, (tail, head, middle), phone), sample in zip(found, samples, strict=True):
            if held := calls.get(key) or calls.get(tail) or calls.get(head) or calls.get(middle):
                held.sightings.add(sample)
                continue
            urgency = WORDS_SHARE * pressure + CLASSIFIER_SHARE * scores[post]
            calls[key] = HeldCall(kinds, urgency, phone, Sightings.of(sample))
            if len(calls) >= HELD_CALLS + SPARE_ROOM:
                for least in sorted(calls, key=lambda key: calls[key].urgency)[:SPARE_ROOM]:
                    del calls[least]

    def evict(self, batch: Batch) -> None:
        for call in find_calls(batch):
            seq, keys = int(batch.seqs[call.post]), self._keys(call)
            if keys:
                key = next((key for key in keys if seq in self.calls[key].sightings.seqs), keys[0])
                self.calls[key].sightings.remove(seq, int(batch.authors[call.post]))
                if not self.calls[key].sightings.samples:
                    del self.calls[key]

    def _keys(self, call: FoundCall) -> list[int]:
        return [key for key in (call.key, *call.quoted) if key in self.calls]

    def state(self) -> State:
        return {"calls": pack(self.calls)}

    def restore(self, state: State) -> None:
        self.calls = unpack(state["calls"], dict[int, HeldCall])
