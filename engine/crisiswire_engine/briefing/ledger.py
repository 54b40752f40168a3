"""The figures reported in one language, in bounded space."""

import msgspec
import numpy as np

from crisiswire_engine.briefing.main_event import WordCounts
from crisiswire_engine.briefing.mentions import Mention, mention_reader
from crisiswire_engine.briefing.sightings import Sample, Sightings, pack, samples_of, unpack
from crisiswire_engine.briefing.subjects import Subject
from crisiswire_engine.briefing.toll_cues import DENIED, REVISED, TOTAL, FigureKind
from crisiswire_engine.posts import NO_TIME, Batch
from crisiswire_engine.state import State
from crisiswire_engine.text.tokens import NUMBER, Tokens

VALUES = 48
NEWEST_VALUES = 16
WORDINGS = 16
EARLIEST_WORDINGS = 6
FORMER_WORDINGS = 128
CONTEXT_WORDS, QUOTABLE_WORDS = 24, 4


class Wording(msgspec.Struct, array_like=True, gc=False):
    """One sentence that states a value, and its copies."""

    qualifier: str
    tone: int
    subject: Subject
    context: bytes
    """Hashes of the first words of its first post, hashtags included."""
    sightings: Sightings


class Tally(msgspec.Struct, array_like=True, gc=False):
    """The reports of one value."""

    wordings: dict[int, Wording] = {}
    former: dict[int, int] = {}
    """The first author of each wording that gave up its place, so that a copy of it is not taken for news."""
    former_posts: int = 0
    latest: tuple[int, int] = (NO_TIME, 0)
    """The time and sequence number of the newest wording."""

    def quoted(self, mention: Mention, context: bytes) -> int | None:
        """The wording whose post this one repeats with a remark added. A change of tone is more than a remark."""
        for key, wording in self.wordings.items():
            telling = 8 * QUOTABLE_WORDS <= len(wording.context) < 8 * CONTEXT_WORDS
            if telling and wording.context in context and not (mention.tone ^ wording.tone) & ~TOTAL:
                return key
        return None

    def make_room(self) -> None:
        """Keep when the value came up, who says it now, and any correction or denial."""
        by_time = sorted(self.wordings, key=lambda key: self.wordings[key].sightings.samples[0])
        middle = by_time[EARLIEST_WORDINGS:-1]
        key = next((key for key in middle[:-4] if not self.wordings[key].tone & (REVISED | DENIED)), middle[0])
        dropped = self.wordings.pop(key)
        if not dropped.tone & DENIED:
            self.former_posts += dropped.sightings.posts
            if len(self.former) < FORMER_WORDINGS:
                self.former[key] = dropped.sightings.samples[0][2]


class Ledger:
    def __init__(self, language: str) -> None:
        self._reader = mention_reader(language)
        self.tallies: dict[FigureKind, dict[int, Tally]] = {kind: {} for kind in FigureKind}
        self.words = WordCounts(language)
        self._clock = np.full(1, NO_TIME)
        """The latest time so far, which a post with no time of its own takes."""

    def update(self, batch: Batch) -> None:
        times = self.words.add(batch, self._clock)
        if found := list(self._reader.read(batch.tokens, batch.times)):
            posts = [post for post, _ in found]
            samples, contexts = samples_of(batch, posts, times), _contexts(batch.tokens, posts)
            for (_, mention), sample, context in zip(found, samples, contexts, strict=True):
                self._add(mention, sample, context)

    def _add(self, mention: Mention, sample: Sample, context: bytes) -> None:
        tallies, key = self.tallies[mention.kind], _key(mention)
        if (tally := tallies.get(mention.value)) is None:
            if len(tallies) >= VALUES:
                settled = sorted(tallies, key=lambda value: tallies[value].latest)[:-NEWEST_VALUES]
                del tallies[min(settled, key=lambda value: min(len(tallies[value].wordings), 4))]
            tally = tallies[mention.value] = Tally()
        if wording := tally.wordings.get(key):
            wording.sightings.add(sample)
        elif key in tally.former:
            tally.former_posts += 1
        elif (quoted := tally.quoted(mention, context)) is not None:
            tally.wordings[quoted].sightings.add(sample)
        else:
            tally.wordings[key] = Wording(
                mention.qualifier, mention.tone, mention.subject, context, Sightings.of(sample)
            )
            tally.latest = max(tally.latest, sample[:2])
            if len(tally.wordings) > WORDINGS:
                tally.make_room()

    def evict(self, batch: Batch) -> None:
        self.words.remove(batch)
        for post, mention in self._reader.read(batch.tokens, batch.times):
            tallies, seq, author = self.tallies[mention.kind], int(batch.seqs[post]), int(batch.authors[post])
            if (tally := tallies.get(mention.value)) is None:
                continue
            own = _key(mention)
            key = next((key for key, wording in tally.wordings.items() if seq in wording.sightings.seqs), own)
            if key not in tally.wordings and key not in tally.former:
                key = tally.quoted(mention, *_contexts(batch.tokens, [post])) or own
            if wording := tally.wordings.get(key):
                wording.sightings.remove(seq, author)
                if not wording.sightings.samples:
                    del tally.wordings[key]
            else:
                tally.former_posts = max(tally.former_posts - 1, 0)
                if tally.former.get(key) == author:
                    del tally.former[key]
            if not tally.wordings:
                del tallies[mention.value]

    def state(self) -> State:
        return {"tallies": pack(self.tallies), "words": self.words.counts, "clock": self._clock}

    def restore(self, state: State) -> None:
        self.tallies = unpack(state["tallies"], dict[FigureKind, dict[int, Tally]])
        self.words.counts[...] = state["words"]
        self._clock[...] = state["clock"]


def _key(mention: Mention) -> int:
    return mention.wording ^ mention.tone


def _contexts(tokens: Tokens, posts: list[int]) -> list[bytes]:
    words = tokens.take(np.array(posts)).by_post(tokens.hashes.astype("<u8", copy=False), tokens.kinds <= NUMBER)
    return [some[:CONTEXT_WORDS].tobytes() for some in words]
