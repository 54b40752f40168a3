"""Finds the figures in one sentence, given as a string with a character for each cue."""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from functools import lru_cache
from typing import NamedTuple

from crisiswire_engine.briefing.cues import Plain
from crisiswire_engine.briefing.toll_cues import KINDS, FigureKind, Toll

FIRST_LETTER = 0x80
REACH = 40
"""How many cues on each side of a figure can bear on it."""


class Tone(IntFlag):
    DENIED = auto()
    REVISED = auto()
    RISING = auto()
    OFFICIAL = auto()
    ROUGH = auto()
    """A range, a ceiling or a fear."""


class Phrase(NamedTuple):
    """Positions count cues from the start of the sentence."""

    kind: FigureKind
    number: tuple[int, int]
    qualifier: str
    tone: int
    after_preposition: bool
    """So that a number such as 2011 may be a year."""
    clause: tuple[int, int]


def _pattern(template: str) -> re.Pattern[str]:
    """`{dead missing}` stands for any one of those cues, and `{^dead}` for any other."""
    cues = {cue.name.lower(): chr(FIRST_LETTER + cue) for cue in (*Plain, *Toll)}

    def choice(names: re.Match[str]) -> str:
        return f"[{names[1]}{''.join(cues[name] for name in names[2].split())}]"

    return re.compile(re.sub(r"\{(\^?)([a-z_ ]+)\}", choice, template), re.VERBOSE)


_NUMBER = "(?: {digits} (?: {numeral}{1,2} (?: {digits} {numeral}? )? )? | {numeral} (?: {dash}? {numeral} ){0,12} )"
_AMOUNT = f"""
    (?P<hedge> {{at_least more_than about up_to feared passes part}}{{0,3}} )
    (?<!{{numeral label}}) (?P<number> (?>{_NUMBER}) ) (?P<range> {{dash to}} (?>{_NUMBER}) )?
    (?P<more> {{or_more}}? )"""
_WHO = "(?P<who> (?> {part}? (?: {word common}{0,2} {people group official} ){0,3} ) )"
_STATE = "{dead injured missing trapped evacuated killed wounded moved}"
_LINKS = "{link feared part or_more about}{0,5}"
_COMPLETE = f"(?! {{unit digits numeral}} | {{dash}}{{unit}} | {{colon}}{{digits}} | {_LINKS} {_STATE} )"
_FROM = f"(?: {{from}} {_NUMBER} {{people}}? )?"

_FORMS = (
    # 12 people are feared dead
    _pattern(f"{_AMOUNT} {_WHO} (?P<links> {_LINKS} ) (?P<state> {_STATE} )"),
    # kills at least 12; 转移群众1.2万人
    _pattern(f"""(?P<state> {{killed wounded moved kills injures traps evacuates}} )
        (?P<links> {{link people}}{{0,3}} ) {_AMOUNT} {_WHO} (?! {{unit digits}} | {{dash}}{{unit}} )
        (?: (?<={{people group official}}) | (?!{{word}}) )"""),
    # 失联16人
    _pattern(f"""(?P<state> {{missing trapped}} ) (?P<links> {{link people}}{{0,3}} ) {_AMOUNT}
        (?P<who> {{people}}{{1,2}} {{group}}? )"""),
    # Dead: 12
    _pattern(f"""(?: ^ | (?<={{comma colon digits dash link}}) ) (?P<state> {_STATE} ) (?P<links> {{colon}} )
        {_AMOUNT} {_WHO} {_COMPLETE} (?!{{word}})"""),
    # death toll from the floods rises to 12
    _pattern(f"""(?P<state> {{dead_count injured_count missing_count trapped_count evacuated_count}} )
        (?P<links> (?: {{word small common hazard in from dash official link rises revised comma}}{{0,9}}?
            {{link rises revised to in colon}} | {{word small common hazard in from}}{{1,9}}? (?={{passes about}}) )??
            {_FROM} {{to link}}? )
        {_AMOUNT} {_WHO} (?: (?={{dead killed}}) | {_COMPLETE} ) (?!{{hazard}})"""),
    # claims 12 lives
    _pattern(f"(?P<state> {{claims}} ) (?P<links> {{link}}? ) {_AMOUNT} (?P<who> {{lives}} )"),
)

_NAME = _pattern("""(?<={in}) {small common sign}{0,2} (?P<after> {word}{1,3} )
    | (?P<before> {word}{1,2} ) (?= {common digits unit small}{0,3} {hazard dead_count} | {kills killed claims} )
    | (?<={hazard}) (?P<called> {word} )""")
_HAS = {
    name: _pattern(template).search
    for name, template in {
        "question": "{question}",
        "denial": "{denial}",
        "not": "{not} {link small}{0,2} $",
        "instead": "^ {comma}? {not} {digits numeral}",
        "supposed": "{supposed}",
        "past": "{past}",
        "revised": "{revised}",
        "rising": "{rises passes}",
        "official": "{official}",
        "part": "{part group official}",
        "alone": "^ {in} {word common}{1,3} {part} (?!{word})",
        "including": "{including}",
        "preposition": "{in from} $",
        "feared": "{feared}",
        "ceiling": "{up_to}",
        "floor": "{at_least}",
        "above": "{more_than passes or_more}",
        "about": "{about}",
    }.items()
}
_QUALIFIERS = {"feared": "feared", "floor": "at least", "above": "more than", "ceiling": "up to", "about": "about"}


@lru_cache(4096)
def find_phrases(shape: str) -> tuple[Phrase, ...]:
    """The totals that the sentence states or denies. Questions, suppositions, history and parts are left out."""
    if _HAS["question"](shape) or _HAS["past"](shape):
        return ()
    matches = list(_matches(shape))
    phrases: list[Phrase] = []
    for index, match in enumerate(matches):
        start, end = clause = _clause(shape, match)
        before, after = shape[start : match.start()], shape[match.end() : end]
        kind = KINDS[Toll(ord(match["state"]) - FIRST_LETTER)]
        lead = shape[max(match.start() - REACH, 0) : match.start()]
        repeated = any(phrase.kind == kind for phrase in phrases[-5:])
        if (
            _HAS["supposed"](before)
            or _HAS["part"](match["hedge"] + match["who"])
            or (_HAS["part"](match["links"]) and match.start("state") > match.start("number"))
            or _HAS["alone"](after)
            or _HAS["including"](lead if repeated else before)
        ):
            continue
        # A denial belongs to the figure in its own clause, else to the one before it, else to the first.
        own_start = start if index else max(start - REACH, 0)
        own_end = _clause(shape, matches[index + 1])[0] if index + 1 < len(matches) else end + REACH
        qualifier = _qualifier(match)
        tones = {
            Tone.DENIED: _HAS["denial"](shape[own_start : max(own_end, end)]) or _HAS["not"](before),
            Tone.REVISED: _HAS["revised"](lead + match[0] + shape[match.end() : match.end() + 4])
            or _HAS["instead"](shape[match.end() : match.end() + 3]),
            Tone.RISING: _HAS["rising"](before + match[0]),
            Tone.OFFICIAL: _HAS["official"](shape),
            Tone.ROUGH: match["range"] or qualifier in ("feared", "up to"),
        }
        tone = sum(tone for tone, found in tones.items() if found)
        after_preposition = bool(_HAS["preposition"](shape[start : match.start("number")])) and not match["who"]
        phrases.append(Phrase(kind, match.span("number"), qualifier, tone, after_preposition, clause))
    return tuple(phrases)


def find_names(shape: str) -> list[int]:
    """The unknown words that stand where the name of a place or an event would."""
    return [cue for match in _NAME.finditer(shape) for cue in range(*match.span(match.lastgroup or 0))]


def _matches(shape: str) -> Iterator[re.Match[str]]:
    """From left to right, so that "2 killed 30 injured" and "killed 2 injured 30" both pair up rightly."""
    upcoming, position = [form.search(shape) for form in _FORMS], 0
    while found := [match for match in upcoming if match]:
        match = min(found, key=re.Match.start)
        yield match
        position = match.end()
        upcoming = [match if match.start() >= position else match.re.search(shape, position) for match in found]


def _clause(shape: str, match: re.Match[str]) -> tuple[int, int]:
    comma = chr(FIRST_LETTER + Plain.COMMA)
    first, last = max(match.start() - REACH, 0), min(match.end() + REACH, len(shape))
    end = shape.find(comma, match.end(), last)
    return max(shape.rfind(comma, first, match.start()) + 1, first), last if end < 0 else end


def _qualifier(match: re.Match[str]) -> str:
    hedges = match["hedge"] + match["more"] + match["links"]
    found = next((qualifier for name, qualifier in _QUALIFIERS.items() if _HAS[name](hedges)), "")
    return "at least" if match["range"] and found != "feared" else found
