"""Finds places and addresses.

jieba's tags alone will not do: it calls 深度 a place and 映秀镇 a person. So a place must hold a name from the
gazetteer or end in a suffix such as 县 or 小区, and the tags only say how far its name reaches.
"""

from functools import lru_cache

from crisiswire_engine.lang.zh.addresses import (
    COMMON_NOUN,
    DETAIL,
    KIND_OF_PLACE,
    NO_PLACE,
    OUTSIDE_NAMES,
    STREETS,
    SUFFIX,
    WATER_OR_HILL,
)
from crisiswire_engine.places import household_names
from crisiswire_engine.tasa.tagging import Word, tag
from crisiswire_engine.tasa.times import find_times

PROPER_TAGS = ("ns", "nr", "nt", "nz", "nrt")
NAMING_TAGS = ("n", "j", "z", "b", "s", "g")
GRAMMAR_TAGS = ("p", "c", "u", "r", "y", "e")
LONGEST_NAME = 7


def find_places(folded: str) -> list[tuple[int, int]]:
    """Spans of named places. An address, from province to door number, is one span."""
    timed = {position for start, end in find_times(folded) for position in range(start, end)}
    words = [word._replace(tag="time") if word.start in timed else word for word in tag(folded)]
    spans: list[tuple[int, int]] = []
    for index, word in enumerate(words):
        reached = spans[-1][1] if spans else -1
        if word.end <= reached or (start := _name_start(words, index, reached)) is None:
            continue
        if start <= reached:
            start = spans.pop()[0]
        detail = DETAIL.match(folded, word.end)
        spans.append((start, detail.end() if detail and word.end not in timed else word.end))
    return spans


def _name_start(words: list[Word], last: int, reached: int) -> int | None:
    """Where the name that ends with this word starts, if one does. `reached` is the end of the place before."""
    word = words[last]
    known, may_end_name = _judge_word(word.text, word.tag)
    if not may_end_name:
        return None
    before = _possible_name(words, last, reached)
    if known or (word.text[:-1] in household_names() and word.text[-1] in "省市"):
        return word.start
    generic = word.tag != "ns" and KIND_OF_PLACE.search(word.text) is not None
    if (before[-1] if before else word).start <= reached and not (generic and word.text.endswith(("区", "道路"))):
        return reached
    whole = not generic and not COMMON_NOUN.fullmatch(word.text)
    if whole and len(word.text) > 2:
        return word.start
    start = word.start
    if word.text in STREETS and before and len(before[0].text) == 2:
        return before[0].start
    for part in before:
        if not (part.tag.startswith(NAMING_TAGS) or part.tag == "x" or (part.text.isdigit() and "道" in word.text)):
            break
        start = part.start
    named = any(part.tag in PROPER_TAGS or part.tag == "x" for part in before if part.start >= start)
    if (start < word.start and (named or not generic)) or (whole and word.tag in PROPER_TAGS):
        return start
    return None


@lru_cache(8192)
def _judge_word(text: str, part: str) -> tuple[bool, bool]:
    """Whether it is a known place, and whether a place's name may end with it."""
    known = _in_gazetteer(text) or (part == "ns" and WATER_OR_HILL.search(text) is not None)
    return known, known or bool(SUFFIX.search(text) and not NO_PLACE.fullmatch(text) and part[0] not in "vdt")


def _in_gazetteer(word: str) -> bool:
    """jieba has some pairs, such as 广西南宁, as one word."""
    names = household_names()
    return word in names or any(word[:cut] in names and word[cut:] in names for cut in (2, 3))


def _possible_name(words: list[Word], last: int, reached: int) -> list[Word]:
    """The words before `last` that could be part of its name, nearest first."""
    parts: list[Word] = []
    for part in reversed(words[max(last - LONGEST_NAME, 0) : last]):
        grammar = part.tag.startswith(GRAMMAR_TAGS) or part.tag == "time" or part.text in OUTSIDE_NAMES
        too_far = words[last].start - part.start > LONGEST_NAME
        if grammar or too_far or part.end <= reached or not part.text.isalnum():
            break
        if part.tag == "v" and len(part.text) > 1 and (parts or words[last].text not in STREETS):
            break
        parts.append(part)
    return parts
