"""Finds the figures in one sentence, given as a byte for each cue."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from crisiswire_engine.briefing.cues import Plain
from crisiswire_engine.briefing.toll_cues import COUNTS, KINDS, PASSING_KINDS, FigureKind, Toll

# The tones of a report, as bits.
DENIED, REVISED, RISING, OFFICIAL, TOTAL, ROUGH = (1 << bit for bit in range(6))
"""TOTAL says outright that it is the whole count. ROUGH is a range, a ceiling or a fear."""


class Phrase(NamedTuple):
    """Positions count cues from the start of the sentence."""

    kind: FigureKind
    number: tuple[int, int]
    qualifier: str
    tone: int
    after_preposition: bool
    """So that a number such as 2011 may be a year."""
    clause: tuple[int, int]
    place: tuple[int, int]
    """The words right beside it that may name where."""


def _pattern(template: str) -> re.Pattern[bytes]:
    """`{dead missing}` stands for any one of those cues, and `{^dead}` for any other."""
    cues = {cue.name.lower(): f"\\x{cue:02x}" for cue in (*Plain, *Toll)}

    def choice(names: re.Match[str]) -> str:
        return f"[{names[1]}{''.join(cues[name] for name in names[2].split())}]"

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

_NAME = _pattern("""(?<={in}) {small common sign label}{0,2} (?P<after> {word}{1,3} )
    | (?P<before> {word}{1,2} ) (?= {common digits unit small}{0,3} {hazard dead_count} | {kills killed claims} )
    | (?<={hazard}) (?P<called> {word} )""")
_UNSTATED = _pattern("{question doubt past}")
_NEGATED = _pattern("{not} {link small}{0,2} $")
_INSTEAD = _pattern("""{not} {digits numeral} | {lowers} {from} {digits numeral}
    | {comma} {^comma}*? {digits numeral} {^comma}{0,5} {denial}""")
_ALONE = _pattern("{in} {word common}{1,3} {part} (?!{word})")
_PLACED = _pattern("{in} {small label common}{0,2} ( {word}{1,3} )")
_QUALIFIERS = {
    "feared": {Toll.FEARED},
    "at least": {Toll.AT_LEAST},
    "more than": {Toll.MORE_THAN, Toll.PASSES, Toll.OR_MORE},
    "up to": {Toll.UP_TO},
    "about": {Toll.ABOUT},
}
_PARTS = {Toll.PART, Toll.GROUP, Toll.OFFICIAL}


@lru_cache(4096)
def find_phrases(shape: bytes) -> tuple[Phrase, ...]:
    """The totals that the sentence states or denies. Questions, suppositions, history and parts are left out."""
    if _UNSTATED.search(shape) or not (matches := list(_matches(shape))):
        return ()
    clauses = [clause_around(shape, *match.span()) for match in matches]
    phrases: list[Phrase] = []
    for index, (match, (start, end)) in enumerate(zip(matches, clauses, strict=True)):
        kind = KINDS[match["state"][0]]
        if not _is_total(match, (start, end), kind, repeated=any(phrase.kind == kind for phrase in phrases)):
            continue
        # A denial belongs to the figure in its own clause, else to the one before it, else to the first.
        last = max(clauses[index + 1][0], end) if index + 1 < len(matches) else len(shape)
        # But a clause that denies another number corrects that one to this.
        corrects = _INSTEAD.search(shape, match.end(), last) is not None
        denied = Toll.DENIAL in shape[start if index else 0 : end if corrects else last]
        denied |= _NEGATED.search(shape, start, match.start()) is not None
        qualifier, number = _qualifier(match), match.span("number")
        tone = DENIED * denied | REVISED * corrects | ROUGH * bool(match["range"] or qualifier in ("feared", "up to"))
        tone |= _tone(match, start)
        before = shape[max(match.start() - 1, 0) : match.start()]
        after_preposition = number[0] > 0 and shape[number[0] - 1] in (Toll.IN, Toll.FROM) and not match["who"]
        placed = _PLACED.match(shape, match.end())
        place = placed.span(1) if placed else (match.start() - (Plain.WORD in before), match.start())
        phrases.append(Phrase(kind, number, qualifier, tone, after_preposition, (start, end), place))
    return tuple(phrases)


def _is_total(match: re.Match[bytes], clause: tuple[int, int], kind: FigureKind, *, repeated: bool) -> bool:
    shape, (start, end) = match.string, clause
    before = shape[start : match.start()]
    about_number = match["hedge"] + match["who"] + match["links"] * (match.start("state") > match.start("number"))
    return not (
        Toll.SUPPOSED in before + match["links"]
        or not _PARTS.isdisjoint(about_number)
        or _ALONE.match(shape, match.end())
        or Toll.INCLUDING in (shape[: match.start()] if repeated else before)
        or (kind in PASSING_KINDS and Toll.FREED in shape[start:end])
    )


def _tone(match: re.Match[bytes], clause_start: int) -> int:
    shape, end = match.string, match.end()
    own = shape[clause_start:end]
    return (
        REVISED * (Toll.REVISED in shape or Toll.LOWERS in match["links"])
        | RISING * (Toll.RISES in own or Toll.PASSES in own)
        | OFFICIAL * (Toll.OFFICIAL in shape)
        | TOTAL * (match["state"][0] in COUNTS or Toll.TOTAL in shape[clause_start : end + 1])
    )


def find_names(shape: bytes) -> list[int]:
    """The unknown words that stand where the name of a place or an event would."""
    return [cue for match in _NAME.finditer(shape) for cue in range(*match.span(match.lastgroup or 0))]


def _matches(shape: bytes) -> Iterator[re.Match[bytes]]:
    """From left to right, so that "2 killed 30 injured" and "killed 2 injured 30" both pair up rightly."""
    upcoming, position = [form.search(shape) for form in _FORMS], 0
    while found := [match for match in upcoming if match]:
        match = min(found, key=re.Match.start)
        yield match
        position = match.end()
        upcoming = [match if match.start() >= position else match.re.search(shape, position) for match in found]


def clause_around(shape: bytes, start: int, end: int) -> tuple[int, int]:
    comma = shape.find(Plain.COMMA, end)
    return shape.rfind(Plain.COMMA, 0, start) + 1, len(shape) if comma < 0 else comma


def _qualifier(match: re.Match[bytes]) -> str:
    hedges = match["hedge"] + match["more"] + match["links"]
    found = next((name for name, cues in _QUALIFIERS.items() if not cues.isdisjoint(hedges)), "") if hedges else ""
    if found == "up to" and match["state"][0] in COUNTS:
        return ""
    return "at least" if match["range"] and found != "feared" else found
