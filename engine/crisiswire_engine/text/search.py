"""Finding words in posts as they are stored: in UTF-8, one after another, with `sizes` in bytes."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Ints, Mask, indices, kernel
from crisiswire_engine.text.characters import DIGIT, LATIN, PLANE, fold, fold_codes, fold_table, sort_table

QUERY_TERM = re.compile(r'["“]([^"“”]+)["”]|((?:[^\s"“”,，、;；]|(?<=\d),(?=\d{3}))+)')
SENTENCE_MARKS = ".:!?。：！？()（）"
TELLING_CHARACTERS, TELLING_LETTERS = 2, 4
LAST_ASCII, LOWER_CASE, NEWLINE = 0x7F, 0x20, 0x0A


def query_terms(words: str) -> list[str]:
    """Spaces and commas part words, except within quotes. Marks at a word's ends are dropped."""
    terms = (phrase.strip() or word.strip(SENTENCE_MARKS) for phrase, word in QUERY_TERM.findall(words))
    return [term for term in terms if term] or words.split()


def containing_all(encoded: bytes, sizes: Ints, terms: Sequence[str], among: Mask, *, whole: bool = False) -> Mask:
    """Which of some posts have every term.

    One in letters or digits matches at the start of a word: `flood` finds `flooding`, and `rain` not `train`.
    With `whole`, the word must end there too.
    """
    found, content = among.copy(), np.frombuffer(encoded, np.uint8)
    for term in terms:
        endings, letters = _probes(term)
        for each in endings:
            _require_ending(content, sizes, each, found)
        if len(letters):
            _require_letters(content, sizes, letters, found)
    codes, lines = folded_lines(encoded, sizes, found)
    kept = np.ones(len(lines), np.bool_)
    for term in terms:
        _require(codes, lines, fold_codes(term), sort_table(), whole, kept)
    found[found] = kept
    return found


def folded_lines(encoded: bytes, sizes: Ints, wanted: Mask) -> tuple[Codes, Ints]:
    """Some posts as folded code points, each ending in a newline, and where each starts and ends."""
    lines = np.empty((np.count_nonzero(wanted), 2), np.int64)
    codes = np.empty(sizes[wanted].sum() + len(lines), np.uint32)
    return codes[: _decode(np.frombuffer(encoded, np.uint8), sizes, wanted, fold_table(), codes, lines)], lines


@lru_cache(64)
def _probes(term: str) -> tuple[list[Bytes], Bytes]:
    """Bytes that rule most posts out undecoded: how each spelling of a few characters ends, or else a few letters."""
    codes = [code for code in dict.fromkeys(fold_codes(term).tolist()) if code > LAST_ASCII][:TELLING_CHARACTERS]
    spellings = ({code, *np.flatnonzero(fold_table() == code).tolist()} for code in codes)
    endings = [np.array([list(chr(code).encode()[-2:]) for code in some], np.uint8) for some in spellings]
    letters = "" if endings else max(re.findall("[a-z0-9]*", fold(term)), key=len)
    return endings, np.array(list(letters[:TELLING_LETTERS].encode()), np.uint8)


@kernel
def _require_ending(encoded: Bytes, sizes: Ints, endings: Bytes, possible: Mask) -> None:
    end = 0
    for post in range(len(sizes)):
        start, end, found = end, end + sizes[post], np.uint8(0)
        for ending in range(len(endings) if possible[post] and end > start else 0):
            last_but_one, last = endings[ending, 0], endings[ending, 1]
            for at in indices(start, end - 1):
                found |= np.uint8((encoded[at] == last_but_one) & (encoded[at + np.uint64(1)] == last))
        possible[post] = found


@kernel
def _require_letters(encoded: Bytes, sizes: Ints, letters: Bytes, possible: Mask) -> None:
    """A post with a full-width letter or digit, or with İ, stays possible, since those fold to ASCII."""
    end, last, lower, one = 0, len(letters) - 1, np.uint8(LOWER_CASE), np.uint64(1)
    second, third, fourth = np.uint64(min(1, last)), np.uint64(min(2, last)), np.uint64(last)
    a, b, c, d = letters[0], letters[second], letters[third], letters[fourth]
    for post in range(len(sizes)):
        start, end, found, high = end, end + sizes[post], np.uint8(0), np.uint8(0)
        if possible[post] and end - start > last:
            for at in indices(start, end - last):
                begins = (np.uint8(encoded[at] | lower) == a) & (np.uint8(encoded[at + second] | lower) == b)
                ends = (np.uint8(encoded[at + third] | lower) == c) & (np.uint8(encoded[at + fourth] | lower) == d)
                found |= np.uint8(begins & ends)
                high |= encoded[at]
            if not found and (high | encoded[end - 1] | encoded[end - 1 - last // 2]) > LAST_ASCII:
                for at in indices(start + 1, end - 1):
                    lead, middle, tail = encoded[at - one], encoded[at], encoded[at + one]
                    wide = (middle == 0xBD) | ((middle == 0xBC) & (tail >= 0x90) & ((tail < 0x9A) | (tail > 0x9F)))
                    dotted = ((lead == 0xC4) & (middle == 0xB0)) | ((middle == 0xC4) & (tail == 0xB0))
                    found |= np.uint8(((lead == 0xEF) & wide) | dotted)
                found |= np.uint8(end - start == 2)
        possible[post] = found


@kernel
def _decode(encoded: Bytes, sizes: Ints, wanted: Mask, table: Codes, codes: Codes, lines: Ints) -> int:
    end = line = length = 0
    for post in range(len(sizes)):
        at, end = end, end + sizes[post]
        if wanted[post]:
            lines[line, 0] = length
            while at < end:
                code, more = int(encoded[at]), 0
                if code > LAST_ASCII:
                    more = 1 + (code >= 0xE0) + (code >= 0xF0)
                    code &= 0x3F >> more
                    for later in range(at + 1, at + 1 + more):
                        code = code << 6 | encoded[later] & 0x3F
                codes[length] = table[code] if code < PLANE else code
                at, length = at + 1 + more, length + 1
            lines[line, 1], codes[length] = length, NEWLINE
            line, length = line + 1, length + 1
    return length


@kernel
def _joined(code: np.uint32, neighbour: np.uint32, sorts: Bytes) -> bool:
    return bool(max(code, neighbour) < PLANE and DIGIT <= sorts[code] <= LATIN and sorts[neighbour] == sorts[code])


@kernel
def _require(codes: Codes, lines: Ints, term: Codes, sorts: Bytes, whole: bool, found: Mask) -> None:
    first, size = term[0], len(term)
    for post in range(len(lines)):
        starts = range(lines[post, 0], lines[post, 1] - size + 1 if found[post] else 0)
        found[post] = False
        for start in starts:
            if codes[start] != first:
                continue
            matched = 1
            while matched < size and codes[start + matched] == term[matched]:
                matched += 1
            inside = matched < size or _joined(first, codes[start - 1], sorts)
            if not inside and not (whole and _joined(term[-1], codes[start + size], sorts)):
                found[post] = True
                break
