"""Phone numbers as people write them, to show beside a call or to mask in an export."""

import re
from collections.abc import Iterator

MASK = "[phone]"
SHORTEST, LONGEST = 7, 15

_DASH = r"\-‐‑–—－"
_RUN = re.compile(rf"[+＋]?[(（]?\d+(?:(?:[)）] ?[{_DASH}]?| ?[{_DASH}] ?|[.\u00a0\u3000]| [(（]?|[(（])\d+)*")
# Two mobile numbers run together where a line break was lost.
_GROUP = re.compile(r"[+＋]?[(（]?(1[3-9]\d{9}(?=1[3-9]\d{9})|\d+)")
_LINK = re.compile(r"https?://[!-~]+")
_DIALLING_LINK = re.compile(r"wa\.me/|phone=|tel[:=]")
_NOT_DIALLED = re.compile(
    rf"""(?<![\d{_DASH}.]) (?:
        (?:19|20)\d\d [{_DASH}.] [01]?\d [{_DASH}.] [0-3]?\d (?:[012]\d(?=[:：]))?  # 2021-07-24
      | [0-3]?\d ([{_DASH}.]) [0-3]?\d \1 (?:19|20)\d\d                       # 24.07.2021
      | (?:19|20)\d\d \ ?[{_DASH}]\ ? (?:19|20)\d\d                           # 2019-2021
      | [1-9]\d{{0,3}}00 \ ?[{_DASH}]\ ? [1-9]\d{{0,3}}00                     # 1000-2000
      | [1-9]\d{{0,2}} (?:[.\ ]\d00) (?:[.\ ]000)                             # 1 200 000
      | \d{{1,3}} \. \d+ (?!\.\d)                                             # 102.08341
      | \d{{1,2}} [:：] \d\d (?:[:：]\d\d)?                                   # 21:30
    ) (?!\d|[{_DASH}.]\d)""",
    re.VERBOSE,
)
_CURRENCY = re.compile(r"(?:[$£€¥￥₹]|\bRs\.?) ?$", re.IGNORECASE)
_COUNTED = re.compile(
    r" ?(?:[余多]?[人名户元万亿吨亩]|people|persons|dead|killed|injured|missing|evacuated|evacuees|homes|displaced)",
    re.IGNORECASE,
)


def find_phones(text: str) -> list[str]:
    """Copied from the text, each once."""
    return list(dict.fromkeys(text[start:end] for start, end in _spans(text)))


def mask_phones(text: str) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in _spans(text):
        pieces += text[position:start], MASK
        position = end
    return "".join([*pieces, text[position:]])


def _spans(text: str) -> Iterator[tuple[int, int]]:
    text = _LINK.sub(lambda link: link[0] if _DIALLING_LINK.search(link[0]) else "_" * len(link[0]), text)
    text = _NOT_DIALLED.sub(lambda found: "_" * len(found[0]), text)
    for run in _RUN.finditer(text):
        if len(run[0]) >= SHORTEST and not _CURRENCY.search(text, max(run.start() - 5, 0), run.start()):
            groups = list(_GROUP.finditer(text, *run.span()))
            # A mobile number may run straight into a word such as 人, but no count has ten digits.
            if _COUNTED.match(text, run.end()) and len(groups[-1][1]) < 10 and not _joined(text, groups):
                groups.pop()
            yield from _numbers(text, groups)


def _joined(text: str, groups: list[re.Match[str]]) -> bool:
    """Whether the last group is the end of a number written in parts, rather than a count after one."""
    if len(groups) < 2:
        return False
    last, before = len(groups[-1][1]), len(groups[-2][1])
    return text[groups[-1].start() - 1] != " " or last == before or last == 4 > before


def _numbers(text: str, groups: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Several numbers may stand in a row with only spaces between them."""
    numbers: list[list[re.Match[str]]] = [[]]
    digits = 0
    for group in groups:
        size = len(group[1])
        spaced = (before := text[group.start() - 1 : group.start()]).isspace() or (before.isdecimal() and size > 10)
        complete = digits >= 10 and not numbers[-1][0][0].startswith(("+", "＋", "00"))
        if spaced and (complete or digits + size > LONGEST or (digits >= SHORTEST and size >= SHORTEST)):
            numbers.append([])
            digits = 0
        numbers[-1].append(group)
        digits += size
    for number in numbers:
        sizes = [len(group[1]) for group in number]
        # A list of small counts is no phone number, unless it starts as one does.
        if sum(sizes) >= SHORTEST and (max(sizes) > 2 or number[0][0].lstrip("(（")[0] in "+＋0"):
            start, end = number[0].start(), number[-1].end()
            unclosed = text[start] in "(（" and not any(bracket in text[start:end] for bracket in ")）")
            yield start + unclosed, end
