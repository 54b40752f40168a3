"""Phone numbers as people write them: for a call's contacts, for helplines, and for masking."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from crisiswire_engine.lang.zh import phones as chinese
from crisiswire_engine.text.dialling import LONGEST, SHORTEST, Number, diallable, looks_dialled, overruns

DIGIT = rf"[\d{''.join(chinese.DIGITS)}①-⑨⓪]"
MANY_DIGITS = re.compile(rf"{DIGIT}(?:[\W_oO]{{0,4}}{DIGIT}){{{SHORTEST - 1}}}")
FOREIGN_DIGITS = re.compile(rf"(?![0-9])\d|(?![0-9]){DIGIT}(?:[ ,.-]?(?![0-9]){DIGIT}){{{SHORTEST - 1},}}")
PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
PLAIN |= {code + width: code + 32 for code in range(ord("A"), ord("Z") + 1) for width in (0, 0xFEE0)}
PLAIN |= {
    ord(each): ord(plain)
    for many, plain in (
        ("‐‑‒–—―−ー_~～", "-"),
        ("·•・*", "."),
        ("、", ","),
        ("\t\n\r\xa0\u2009\u202f\u3000\u200b\u200c\u200d\u2060\ufe0f\u20e3", " "),
    )
    for each in many
}
NOT_DIALLED = re.compile(
    r"""https?://(?![!-~]{0,80}?(?:wa\.me/|phone=|tel[:=]))[!-~]+
    | (?<![\d.]) (?<![^\s,:(]-) (?:                                       # A minus sign may come first.
        (?:19|20)\d\d ([-./]) [01]?\d [-./] [0-3]?\d (?:[012]\d(?=:))?    # 2031-07-24
      | \d\d - [01]\d - [0-3]\d - \d\d (?=:)                               # 31-07-24-21:30
      | [0-3]?\d ([-./]) [0-3]?\d \2 (?:19|20)\d\d                        # 24.07.2031
      | [0-3]?\d (?: / [0-3]?\d (?:/\d\d)? (?!/) | :\d\d (?::\d\d)? (?:\ ?-\ ?\d\d?:\d\d)? )  # 24/7, 21:30
      | [1-9]\d{0,2} (?:,\d{2,3})* ,\d{3} (?!,\d) (?:-[\d,]+)?            # 1,200,000
      | \d\d? \. \d{1,7} | 1[0-8]\d \. (?:\d{1,3}|\d{5,7})                # 102.08341
    ) (?!\d|[-.]\d)""",
    re.VERBOSE,
)
RUN = re.compile(r"(?:\(?\+ ?|\()?\d+(?:(?:[ ().,/-]{1,3})\d+)*")
GROUP = re.compile(r"\d+")
LETTER = re.compile(r"[^\W\d]")
ANOTHER = re.compile(r"1[3-9]\d{8}|0\d{9,11}$|\d{10}$")
"""Numbers run together where line breaks were lost."""
SHORT_CODE = re.compile(r"(?<![\d.,-])[19]\d{2,4}(?![\d年]|[.,:-]\d)")


class Phone(NamedTuple):
    start: int
    end: int
    digits: str
    """In ASCII, with nothing between them."""


def find_phones(text: str, *, eager: bool) -> list[Phone]:
    """In the order of the text. `eager` is for a call for help, where a doubtful number is taken for a phone's."""
    if not MANY_DIGITS.search(text):
        return []
    text = NOT_DIALLED.sub(lambda found: "|" * len(found[0]), _plain(text))
    phones = []
    for run in RUN.finditer(text):
        if len(run[0]) >= SHORTEST:
            groups = [each.span() for each in GROUP.finditer(text, *run.span())]
            known, others = _take(text, groups, lambda number: diallable(number, eager), cut=True)
            phones += known
            for rest in others:
                phones += _take(text, rest, lambda number: looks_dialled(number, eager), cut=False)[0]
    return sorted(phones)


def find_short_codes(text: str) -> list[Phone]:
    """Numbers such as 112 that a post says to dial. They are nobody's own, so they are never masked."""
    text = _plain(text)
    numbers = (Number(text, *found.span(), [found[0]]) for found in SHORT_CODE.finditer(text))
    taken = {position for phone in find_phones(text, eager=True) for position in range(phone.start, phone.end)}
    return [
        Phone(n.start, n.end, n.groups[0])
        for n in numbers
        if n.cued and not (n.counted or n.totalled or n.start in taken)
    ]


def _plain(text: str) -> str:
    """The same length, in lower case and with ASCII for the digits of any script and for what stands between them."""

    def in_ascii(run: re.Match[str]) -> str:
        return "".join(chinese.DIGITS.get(each) or str(unicodedata.digit(each, each)) for each in run[0])

    text = FOREIGN_DIGITS.sub(in_ascii, text.translate(PLAIN))
    return re.sub(r"(?<=\d)o{1,3}(?=[ -]?\d\d)|(?<=\d\d[ -])o(?=\d\d)", lambda letters: "0" * len(letters[0]), text)


def _take(
    text: str, groups: list[tuple[int, int]], fits: Callable[[Number], bool], *, cut: bool
) -> tuple[list[Phone], list[list[tuple[int, int]]]]:
    """From the left, the longest numbers that fit, and the stretches of groups that are left between them."""
    phones: list[Phone] = []
    left: list[list[tuple[int, int]]] = [[]]
    first, groups = 0, list(groups)
    most = LONGEST + 1 if len(groups) < 100 else 4  # A long table of figures must not cost seconds.
    while first < len(groups):
        joined = bool(left[-1]) and _joined(text, groups[first - 1], groups[first])
        number = None if joined else next(filter(fits, _numbers(text, groups[first : first + most], cut)), None)
        if number is None:
            left[-1].append(groups[first])
            first += 1
            continue
        opening = re.search(r"\(?\+ ?\(?$|\($", text[max(number.start - 3, 0) : number.start])
        sign = opening[0] if opening else ""
        sign = sign if re.match(r"[^(]*\)", text[number.start : number.end]) else sign.removeprefix("(")
        phones.append(Phone(number.start - len(sign), number.end, "".join(number.groups)))
        left.append([])
        first += len(number.groups) - 1
        groups[first] = number.end, groups[first][1]
        first += number.end == groups[first][1]
    return phones, left


def _joined(text: str, one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether two groups are parts of one number, which cannot start or end between them."""
    shorter, longer = sorted((one[1] - one[0], other[1] - other[0]))
    return text[one[1] : other[0]] in {"-", "."} and shorter < SHORTEST and longer < 10


def _numbers(text: str, groups: list[tuple[int, int]], cut: bool) -> Iterator[Number]:
    """Each number that could start with the first group: the longest first, then those that end inside a group."""
    written, start = [text[slice(*group)] for group in groups], groups[0][0]
    ends = [n for n in range(len(groups), 0, -1) if n == len(groups) or not _joined(text, groups[n - 1], groups[n])]
    for count in ends:
        number = Number(text, start, groups[count - 1][1], written[:count])
        if SHORTEST <= sum(map(len, number.groups)) <= LONGEST and not overruns(number):
            yield number
    for count in ends if cut else ():
        last, before = written[count - 1], sum(map(len, written[: count - 1]))
        end = groups[count - 1][1]
        among_words = LETTER.search(text[max(start - 1, 0) : start] + text[end : end + 2])
        for kept in range(min(len(last) - 1, 13 - before), max(9 - before, 3), -1):
            if (len(last) - kept <= 3 and among_words) or ANOTHER.match(last, kept):
                yield Number(text, start, groups[count - 1][0] + kept, [*written[: count - 1], last[:kept]])
