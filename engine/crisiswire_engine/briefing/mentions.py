"""The casualty figures that posts state."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from crisiswire_engine.briefing.cues import Lexicon, Plain, bits, is_in
from crisiswire_engine.briefing.numbers import read_number
from crisiswire_engine.briefing.subjects import Subject, SubjectReader
from crisiswire_engine.briefing.toll_cues import DENIED, KINDS, PASSING_KINDS, REVISED, TOTAL, FigureKind, Toll
from crisiswire_engine.briefing.toll_grammar import find_statements
from crisiswire_engine.briefing.toll_phrases import NUMBER_END, NUMBER_START, QUALIFIERS, read_phrases
from crisiswire_engine.briefing.toll_sentences import Sentences, break_at_links, find_sentences
from crisiswire_engine.briefing.vocabularies import VOCABULARIES, Vocabulary
from crisiswire_engine.briefing.years import earliest_years, is_history
from crisiswire_engine.kernel import Bytes, Hashes, Ints, kernel
from crisiswire_engine.lang import LANGUAGES
from crisiswire_engine.text.characters import fold
from crisiswire_engine.text.tokens import Tokens

REMEMBERED_SENTENCES = 8192

_WORDLESS = bits(Plain.SIGN, Plain.COMMA, Plain.STOP, Toll.COLON, Toll.DASH, Toll.LABEL)


class Mention(NamedTuple):
    kind: FigureKind
    value: int
    qualifier: str
    tone: int
    wording: int
    """A hash of the sentence's words, which copies share whatever is added around it."""
    subject: Subject


class _Sentence(NamedTuple):
    mentions: tuple[Mention, ...]
    year: int
    dated: int


_NOTHING = _Sentence((), 0, 0)


class MentionReader:
    def __init__(self, language: str) -> None:
        self._vocabulary = vocabulary = VOCABULARIES[language]
        self._lexicon = Lexicon(
            {**vocabulary.tolls, Toll.HAZARD: " ".join(vocabulary.hazards)}, KINDS, LANGUAGES[language]
        )
        self._subjects = SubjectReader(vocabulary)
        self._remembered: dict[int, _Sentence] = {}

    def read(self, tokens: Tokens, times: Ints | None) -> Iterator[tuple[int, Mention]]:
        """Each figure with its post's place in the batch, once for each post that states it.

        Given the posts' times, it leaves out the figures of earlier years.
        """
        seen = set()
        for post, tone, appeal, (mentions, year, dated) in self._sentences(tokens):
            if year and times is not None and is_history(year, dated, int(times[post])):
                continue
            for mention in mentions:
                stated = post, mention.kind, mention.value
                if stated not in seen and not (appeal and mention.kind in PASSING_KINDS):
                    seen.add(stated)
                    yield post, mention._replace(tone=mention.tone | tone) if tone else mention

    def _sentences(self, tokens: Tokens) -> Iterator[tuple[int, int, int, _Sentence]]:
        """Other threads may empty the memory at any moment, so it is read once for each sentence."""
        scan = self._lexicon.scan(tokens)
        break_at_links(*scan)
        if not len(found := find_sentences(*scan)):
            return
        posts, firsts, lasts, starts, ends, tones, appeals = found.T.tolist()
        cleaned, shapes = tokens.cleaned, scan.cues.tobytes()
        keys = [
            hash((cleaned[start:end], shapes[first:last]))
            for start, end, first, last in zip(starts, ends, firsts, lasts, strict=True)
        ]
        known = dict(zip(keys, map(self._remembered.get, keys), strict=True))
        if new := {key: row for row, key in enumerate(keys) if known[key] is None}:
            parsed = self._parse(Sentences.of(scan, found[list(new.values())], tokens), cleaned)
            learnt = dict(zip(new, parsed, strict=True))
            if len(self._remembered) >= REMEMBERED_SENTENCES:
                self._remembered.clear()
            self._remembered.update(learnt)
            known.update(learnt)
        for post, tone, appeal, key in zip(posts, tones, appeals, keys, strict=True):
            if (sentence := known[key]) and sentence.mentions:
                yield post, tone, appeal, sentence

    def _parse(self, sentences: Sentences, cleaned: str) -> list[_Sentence]:
        parsed = [_NOTHING] * len(sentences.bounds)
        if not len(phrases := read_phrases(sentences, find_statements(sentences.cues))):
            return parsed
        starts, ends = sentences.starts[phrases[:, NUMBER_START]], sentences.ends[phrases[:, NUMBER_END] - 1]
        values = [_value(cleaned[a:b], self._vocabulary) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
        phrases = phrases[np.flatnonzero(values)]
        subjects = self._subjects.read(sentences, phrases, cleaned)
        wordings = _wordings(sentences.bounds, sentences.cues, sentences.hashes).tolist()
        counts: dict[int, list[tuple[Mention, bool]]] = defaultdict(list)
        for phrase, value, subject in zip(phrases.tolist(), filter(None, values), subjects, strict=True):
            sentence, kind, qualifier, tone, _, _, _, _, place_start, place_end = phrase
            mention = Mention(FigureKind(kind), value, QUALIFIERS[qualifier], tone, wordings[sentence], subject)
            counts[sentence].append((mention, place_start < place_end))
        years = earliest_years(sentences, phrases[:, NUMBER_START].copy()).tolist()
        for sentence, stated in counts.items():
            parsed[sentence] = _Sentence(tuple(_wholes(stated)), *years[sentence])
        return parsed


@cache
def mention_reader(language: str) -> MentionReader:
    return MentionReader(language)


@lru_cache(1024)
def _value(number: str, vocabulary: Vocabulary) -> int:
    """0 if it cannot be read."""
    return read_number(fold(number), vocabulary) or 0


def _wholes(counts: list[tuple[Mention, bool]]) -> Iterator[Mention]:
    """Of several counts of one kind in a sentence, those tied to a place are parts. Of the rest, the whole is the
    largest, or in a correction the smallest."""
    for mention, _ in counts:
        rivals = [(rival, placed) for rival, placed in counts if rival.kind == mention.kind and not rival.tone & DENIED]
        if mention.tone & DENIED or all(rival.value == mention.value for rival, _ in rivals):
            yield mention
        elif whole := [rival.value for rival, placed in rivals if not placed or rival.tone & TOTAL]:
            choose = min if any(rival.tone & REVISED for rival, _ in rivals) else max
            if mention.value == choose(whole):
                yield mention


@kernel
def _wordings(bounds: Ints, cues: Bytes, hashes: Hashes) -> Hashes:
    """For each sentence, the sum of the hashes of its distinct words."""
    sums = np.zeros(len(bounds), np.uint64)
    for sentence in range(len(bounds)):
        for at in range(bounds[sentence, 0], bounds[sentence, 1]):
            idle = is_in(cues[at], _WORDLESS)
            for earlier in range(bounds[sentence, 0], at):
                idle |= (hashes[earlier] == hashes[at]) & (not is_in(cues[earlier], _WORDLESS))
            sums[sentence] += np.uint64(0) if idle else hashes[at]
    return sums
