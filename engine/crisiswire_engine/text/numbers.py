"""Reads a count as people write it: 1,200, twenty-seven, 2.5 lakh, 四十六, 1.2万."""

import re
from fractions import Fraction

from crisiswire_engine.lang.words import Words

LARGEST = 10**9
LONGEST = 160
PIECE = re.compile(r"[0-9][0-9,.]*|[a-z]+|[^\s-]")
DIGITS = re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?")


def read_number(folded: str, words: Words) -> int | None:
    """None unless the text is one whole number. A guess would be an invented figure."""
    if len(folded) > LONGEST:
        return None
    if folded.isascii() and folded.isdecimal() and not folded.startswith("0"):
        return plain if (plain := int(folded)) <= LARGEST else None
    pieces = [piece for piece in PIECE.findall(folded) if piece not in words.number_fillers]
    scaled: list[tuple[int | Fraction, int]] = []
    pending: int | Fraction | None = None
    after_zero = False
    for piece in pieces:
        if scale := words.scales.get(piece):
            if scaled and scaled[-1][1] == scale:
                return None
            parts = [] if pending is None else [pending]
            while scaled and scaled[-1][1] < scale:
                parts.append(scaled.pop()[0])
            scaled.append(((sum(parts) if parts else 1) * scale, scale))
            pending, after_zero = None, False
        elif (value := _value(piece, words)) is None:
            return None
        elif pending is None and value == 0 and scaled:
            after_zero = True
        elif pending is None:
            pending = value
        elif pending in range(20, 100, 10) and 0 < value < 10 and piece in words.numerals:
            pending += value
        else:
            return None
    if pending is None and not scaled:
        return None
    if pending and scaled:
        if words.short_scales and pending < 10 and not after_zero:
            pending *= scaled[-1][1] // 10
        if pending >= scaled[-1][1]:
            return None
    total = sum(value for value, _ in scaled) + (pending or 0)
    # "1.200" is 1,200 to some writers, and "7.0" is a magnitude.
    whole = total == int(total) and (bool(scaled) or isinstance(total, int))
    return int(total) if whole and total <= LARGEST else None


def _value(piece: str, words: Words) -> int | Fraction | None:
    if not DIGITS.fullmatch(piece) or not piece.isascii():
        return words.numerals.get(piece)
    plain = piece.replace(",", "")
    return Fraction(plain) if "." in plain else int(plain)
