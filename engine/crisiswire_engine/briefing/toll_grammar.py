"""The ways to state a figure, as patterns over a byte for each cue."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from crisiswire_engine.briefing.cues import Plain
from crisiswire_engine.briefing.toll_cues import Toll
from crisiswire_engine.kernel import Bytes, Ints

_GROUPS: tuple[int | str, ...] = 0, "hedge", "number", "range", "more", "who", "links", "state"
WHOLE, HEDGE, NUMBER, RANGE, MORE, WHO, LINKS, STATE = range(len(_GROUPS))


def _pattern(template: str) -> re.Pattern[bytes]:
    """`{dead missing}` stands for any one of those cues, and `{^dead}` for any other. Zero is no cue."""
    cues = {cue.name.lower(): f"\\x{cue:02x}" for cue in (*Plain, *Toll)}

    def choice(names: re.Match[str]) -> str:
        listed = "".join(cues[name] for name in names[2].split())
        return rf"[^\x00{listed}]" if names[1] else f"[{listed}]"

    return re.compile(re.sub(r"\{(\^?)([a-z_ ]+)\}", choice, template).encode(), re.VERBOSE | re.DOTALL)


_NUMBER = "(?: {digits} (?: {numeral}{1,2} (?: {digits} {numeral}? )? )? | {numeral} (?: {dash}? {numeral} ){0,12} )"
_AMOUNT = f"""
    (?= {{at_least more_than about up_to feared passes part digits numeral}} )
    (?P<hedge> {{at_least more_than about up_to feared passes part}}{{0,3}} )
    (?<!{{numeral label}}) (?P<number> (?>{_NUMBER}) ) (?P<range> {{dash to}} (?>{_NUMBER}) )?
    (?P<more> {{or_more}}? )"""
_WHO = "(?P<who> (?> {part}? (?: {word common}{0,2} {people group official} ){0,3} ) )"
_STATE = "{dead injured missing trapped evacuated killed wounded moved}"
_LINKS = "{link total feared part or_more about}{0,5}"
_COMPLETE = f"(?! {{unit digits numeral}} | {{dash}}{{unit}} | {{colon}}{{digits}} | {_LINKS} {_STATE} (?!{{colon}}) )"
_ASIDE = """(?: {word small common hazard in from dash official link total rises lowers revised comma label}
    | {digits} (?={dash label hazard}) )"""
_FROM = f"(?: {{from}} {_NUMBER} {{people}}? )?"

_FORMS = (
    # 12 people are feared dead
    _pattern(f"{_AMOUNT} {_WHO} (?P<links> {_LINKS} ) (?P<state> {_STATE} )"),
    # kills at least 12; 转移群众1.2万人
    _pattern(f"""(?P<state> {{killed wounded moved kills injures traps evacuates}} )
        (?P<links> {{link total people}}{{0,3}} ) {_AMOUNT} {_WHO} (?! {{unit digits}} | {{dash}}{{unit}} )
        (?: (?<={{people group official}}) | (?!{{word}}) )"""),
    # 失联16人
    _pattern(f"""(?P<state> {{missing trapped}} ) (?P<links> {{link total people}}{{0,3}} ) {_AMOUNT}
        (?P<who> {{people}}{{1,2}} {{group}}? )"""),
    # Dead: 12
    _pattern(f"""(?P<state> {_STATE} ) (?<! {{^comma colon digits dash link total}} . ) (?P<links> {{colon}} )
        {_AMOUNT} {_WHO} {_COMPLETE} (?!{{word}})"""),
    # death toll from the floods rises to 12
    _pattern(f"""(?P<state> {{dead_count injured_count missing_count trapped_count evacuated_count}} )
        (?P<links> (?: {_ASIDE}{{0,12}}?
            {{link total rises lowers revised to in colon}}
            | {{word small common hazard in from}}{{1,9}}? (?={{passes about}}) )??
            {_FROM} {{rises lowers}}? {{to link}}? )
        {_AMOUNT} {_WHO} (?: (?={{dead killed}}) | {_COMPLETE} ) (?!{{hazard}})"""),
    # claims 12 lives
    _pattern(f"(?P<state> {{claims}} ) (?P<links> {{link}}? ) {_AMOUNT} (?P<who> {{lives}} )"),
)


def find_statements(cues: Bytes) -> Ints:
    """For each statement of a figure, where each of its groups starts and ends. Sentences lie between zeros."""
    spans = chain.from_iterable(map(match.span, _GROUPS) for match in _matches(cues.tobytes()))
    return np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, len(_GROUPS), 2)


def _matches(shape: bytes) -> Iterator[re.Match[bytes]]:
    """From left to right, so that "2 killed 30 injured" and "killed 2 injured 30" both pair up rightly."""
    upcoming, position = [form.search(shape) for form in _FORMS], 0
    while found := [match for match in upcoming if match]:
        match = min(found, key=re.Match.start)
        yield match
        position = match.end()
        upcoming = [match if match.start() >= position else match.re.search(shape, position) for match in found]
