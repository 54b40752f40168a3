"""Tables over characters: how each is folded for matching, and what sort of character it is."""

import unicodedata
from functools import cache

import numpy as np
import opencc

from crisiswire_engine.kernel import Bytes, Codes, kernel
from crisiswire_engine.sketches.hashing import code_points

SPACE, SYMBOL, DIGIT, LATIN, HAN, KANA, OTHER_LETTER = range(7)
PLANE = 0x10000
HAN_BLOCKS = (range(0x3400, 0xA000), range(0xF900, 0xFB00))


@cache
def fold_table() -> Codes:
    """Lower case, simplified characters, and ASCII for full-width forms and curly apostrophes."""
    table = np.arange(PLANE, dtype=np.uint32)
    for code in range(0x2000):
        table[code] = ord(chr(code).lower()[0])
    table[0xFF01:0xFF5F] = table[0x21:0x7F]
    table[[0x2018, 0x2019]] = ord("'")
    for block in HAN_BLOCKS:
        simplified = opencc.OpenCC("t2s").convert(" ".join(map(chr, block)))
        table[block.start : block.stop] = code_points(simplified)[::2]
    return table


@cache
def sort_table() -> Bytes:
    sorts = {"L": OTHER_LETTER, "M": OTHER_LETTER, "Z": SPACE, "C": SPACE}
    table = np.array([sorts.get(unicodedata.category(chr(code))[0], SYMBOL) for code in range(PLANE)], np.uint8)
    for latin in (table[:0x370], table[0x1E00:0x1F00]):
        latin[latin == OTHER_LETTER] = LATIN
    table[ord("0") : ord("9") + 1] = DIGIT
    table[0x3041:0x30FB] = KANA
    table[0xFE00:0xFE10] = SPACE
    for block in HAN_BLOCKS:
        table[block.start : block.stop] = HAN
    return table


@kernel
def _translate(codes: Codes, table: Codes) -> Codes:
    translated = np.empty(len(codes), np.uint32)
    for position in range(len(codes)):
        code = codes[position]
        translated[position] = table[code] if code < PLANE else code
    return translated


def fold_codes(text: str) -> Codes:
    return _translate(code_points(text), fold_table())


def fold(text: str) -> str:
    """The form in which text is matched. It keeps the length, so a position in one is a position in the other."""
    return fold_codes(text).tobytes().decode("utf-32-le")
