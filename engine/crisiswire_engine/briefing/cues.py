"""Rewrites posts as rows of cues, so that one set of rules can read every language."""

from collections.abc import Iterable, Mapping
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, indices, kernel
from crisiswire_engine.lang import Language
from crisiswire_engine.prefetch import recache
from crisiswire_engine.text.characters import HAN, PLANE, sort_table
from crisiswire_engine.text.tokens import MENTION, NUMBER, PUNCTUATION, STOP_WORD, Tokens, tokenize

CHARACTERS = 2 * PLANE
STRIDE = 1877
TRIGGER, ANY_PHRASE = 1, 2
"""The bits that say what an opening may open."""


class Plain(IntEnum):
    """The cues that every lexicon has. A lexicon numbers its own from FIRST_CUE to 62, so that a set is an integer."""

    WORD = auto()
    SMALL = auto()
    """A stop word."""
    DIGITS = auto()
    SIGN = auto()
    COMMA = auto()
    STOP = auto()


FIRST_CUE = len(Plain) + 1
_WORD, _SMALL, _DIGITS, _SIGN = map(int, (Plain.WORD, Plain.SMALL, Plain.DIGITS, Plain.SIGN))


def bits(*cues: int) -> int:
    return sum(1 << cue for cue in set(cues))


def phrases(listed: str) -> list[str]:
    """A list is separated by white space, and `_` stands for the space inside a phrase."""
    return [phrase.replace("_", " ") for phrase in listed.split()]


@kernel
def is_in(cue: int, wanted: int) -> bool:
    return bool(wanted >> np.int64(cue) & 1)


@kernel
def cues_between(cues: Bytes, start: int, end: int) -> int:
    present = 0
    for at in indices(start, end):
        present |= 1 << int(cues[at])
    return present


@kernel
def run_end(cues: Bytes, start: int, wanted: int, most: int) -> int:
    """The end of a run of at most this many of the wanted cues. It may be empty."""
    end = start
    while end < start + most and is_in(cues[end], wanted):
        end += 1
    return end


class Scan(NamedTuple):
    posts: Ints
    """For each post that has a trigger: its place in the batch, and its first and last-plus-one row."""
    cues: Bytes
    rows: Ints
    """For each cue: where it starts and ends in the text, and the token in which it starts."""


class Lexicon:
    """Phrases and their cues, as a trie over characters. The longest phrase wins."""

    def __init__(self, lists: Mapping[int, str], triggers: Iterable[int], language: Language) -> None:
        entries = {phrase: cue for cue, listed in lists.items() for phrase in phrases(listed)}
        alphabet = {letter: index for index, letter in enumerate(sorted(set("".join(entries))), 1)}
        prefixes = dict.fromkeys(phrase[:size] for phrase in entries for size in range(len(phrase) + 1))
        nodes = {prefix: node for node, prefix in enumerate(prefixes)}
        self._letters = np.zeros(CHARACTERS + 1, np.uint16)
        self._letters[[ord(letter) for letter in alphabet]] = list(alphabet.values())
        self._steps = np.zeros((len(nodes), len(alphabet) + 1), np.uint16)
        for prefix in list(nodes)[1:]:
            self._steps[nodes[prefix[:-1]], alphabet[prefix[-1]]] = nodes[prefix]
        self._endings = np.array([entries.get(prefix, 0) for prefix in nodes], np.uint8)
        self._openings = np.zeros(2 * PLANE, np.uint8)
        self._has_han = language.script == HAN
        wanted = set(triggers)
        self._open_with([phrase for phrase, cue in entries.items() if cue in wanted], TRIGGER, language)
        if self._has_han:
            self._open_with(list(entries), ANY_PHRASE, language)
        self._triggers = bits(*wanted)

    def _open_with(self, listed: list[str], sort: int, language: Language) -> None:
        """Note each phrase's first word, or its first Han characters, for the quick look that most posts fail."""
        if not self._has_han:
            tokens = tokenize(listed, language)
            self._openings[tokens.hashes[tokens.spans[:, 0]] % PLANE] |= sort
            return
        for phrase in listed:
            opening = ord(phrase[0]) if len(phrase) == 1 else ord(phrase[0]) * STRIDE + ord(phrase[1])
            self._openings[opening % PLANE + PLANE * (len(phrase) > 1)] |= sort

    def scan(self, tokens: Tokens) -> Scan:
        text = tokens.codes, tokens.spans, tokens.starts, tokens.ends, tokens.hashes, tokens.kinds
        trie = self._letters, self._steps, self._endings
        for table in self._openings, self._steps, self._letters:
            recache(table, len(tokens.hashes))
        return Scan(*_scan(*text, sort_table(), *trie, self._openings, self._has_han, self._triggers))


@kernel
def _count_openings(codes: Codes, start: int, end: int, openings: Bytes, counts: Codes) -> int:
    """Count along Han text the places where a phrase may start. Returns TRIGGER if a trigger may be among them."""
    sorts = count = counts[start] = 0
    for at in indices(start, end):
        following = at + np.uint64(1)
        here = openings[np.uint16(codes[at])] | openings[np.uint16(codes[at] * STRIDE + codes[following]) + PLANE]
        sorts |= here
        count += here & ANY_PHRASE
        counts[following] = count
    return sorts & TRIGGER


@kernel
def _scan(
    codes: Codes,
    spans: Ints,
    starts: Ints,
    ends: Ints,
    hashes: Hashes,
    kinds: Bytes,
    sorts: Bytes,
    letters: NDArray[np.uint16],
    steps: NDArray[np.uint16],
    endings: Bytes,
    openings: Bytes,
    has_han: bool,
    triggers: int,
) -> tuple[Ints, Bytes, Ints]:
    """A phrase starts and ends where a token does. Han text is cut less surely, so there it may lie anywhere,
    but a phrase of one character counts only where it does not break up a word that the lexicon lacks."""
    posts = np.empty((len(spans), 3), np.int64)
    room = 0
    for post in range(len(spans)):
        if spans[post, 1] > spans[post, 0]:
            room += ends[spans[post, 1] - 1] - starts[spans[post, 0]]
    cues, rows = np.empty(room, np.uint8), np.empty((room, 3), np.int64)
    opened = np.empty(len(codes) + 1, np.uint32)
    kept = count = 0
    for post in range(len(spans)):
        first, last = spans[post, 0], spans[post, 1]
        found = 0
        if has_han and last > first:
            found = _count_openings(codes, starts[first], ends[last - 1], openings, opened)
        else:
            for token in indices(first, last):
                found |= openings[hashes[token] % np.uint64(PLANE)]
        if not found:
            continue
        begin, position = count, 0
        for token in range(first, last):
            position, end = max(position, starts[token]), ends[token]
            han = codes[starts[token]] < PLANE and sorts[codes[starts[token]]] == HAN
            if han and has_han and position < end and opened[position] == opened[end]:
                cues[count], rows[count, 0], rows[count, 1], rows[count, 2] = _WORD, position, end, token
                count += 1
                continue
            token_begin, unknown = count, False
            while position < end:
                node, cue, reach, at, within = 0, 0, position + 1 if han else end, position, token
                while True:
                    node = int(steps[node, letters[min(int(codes[at]), CHARACTERS)]])
                    if node == 0:
                        break
                    at += 1
                    if endings[node]:
                        while within + 1 < last and ends[within] < at:
                            within += 1
                        if han or ends[within] == at:
                            cue, reach = int(endings[node]), at
                if han and reach - position == 1 and (unknown or cue == 0):
                    while count > token_begin and (cues[count - 1] == _WORD or rows[count - 1, 0] == position - 1):
                        count -= 1
                        position = rows[count, 0]
                    cue, unknown = _WORD, True
                elif cue == 0:
                    kind = kinds[token]
                    cue = _DIGITS if kind == NUMBER else _SIGN if kind == PUNCTUATION else _WORD
                    cue = _SMALL if kind == STOP_WORD or kind == MENTION else cue  # noqa: SIM109
                cues[count], rows[count, 0], rows[count, 1], rows[count, 2] = cue, position, reach, token
                count += 1
                position = reach
        if cues_between(cues, begin, count) & triggers:
            posts[kept, 0], posts[kept, 1], posts[kept, 2] = post, begin, count
            kept += 1
        else:
            count = begin
    return posts[:kept], cues[:count], rows[:count]
