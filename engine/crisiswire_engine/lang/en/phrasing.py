"""A report's English."""

import re

from crisiswire_engine.lang.en.words import WORDS
from crisiswire_engine.lang.phrasing import Phrasing

COMMON_NOUNS = """the a of all some many several main major local public city international int'?l state line service
system road rd street st avenue ave drive dr highway hwy freeway motorway route bridge airport flight rail\\w* train
transport\\w* transit hospital clinic school class(?:es)? campus(?:es)? shelter evacuation cent(?:er|re)
emergency order runway terminal"""

PHRASING = Phrasing(
    hazards={hazard: hazard.capitalize() for hazard in WORDS.hazards} | {"heat": "Heat wave", "": "Event"},
    storm="{hazard} {name}",
    name="{what}, {place}",
    within="{parts}, {whole}",
    began="{what} in {places}, first reported {time}.",
    began_nowhere="{what}, first reported {time}.",
    tolls="As of {time}: {counts}.",
    no_tolls="As of {time} there is no current count of casualties.",
    counts={kind: f"{{}} {kind.lower()}" for kind in ("DEAD", "INJURED", "MISSING", "TRAPPED", "EVACUATED")},
    qualifiers={qualifier: f"{qualifier} {{}}" for qualifier in WORDS.qualifiers},
    feared="{} (feared)",
    alone="{} (one source)",
    disputed="{} (disputed)",
    disrupted="Disruption is reported to {}.",
    facilities={"ROAD": "roads", "BRIDGE": "bridges", "AIRPORT": "flights", "RAIL": "public transport"}
    | {"POWER": "power", "WATER": "water", "PHONES": "phones", "HOSPITAL": "hospitals", "SCHOOL": "schools"},
    time="{0.day} {0:%B} {0.year}, {0:%H:%M} UTC",
    comma=", ",
    conjunction=" and ",
    space=" ",
    common_nouns=re.compile(rf"\b(?:{'|'.join(COMMON_NOUNS.split())})s?\b"),
    orders={
        "evacuation": "evac",
        "curfew": "curfew",
        "boiling": "boil",
        "warning": "warning|watch|alert|advisor|signal|threat",
        "emergency": "emergency|calamity|disaster",
    },
    denial=re.compile(
        r"false|fake|hoax|(?:un|n't |not )true|rumou?r|\bden(?:y|ie|ial)|debunk|[md]isinform|wrong|incorrect|inaccurate"
        r"|baseless|unfounded|refut|dismiss|contrary|no truth|\blies?\b|myth"
    ),
    partly=re.compile(
        r"\b(?:some|part(?:s|ly|ial\w*)?|half|most|being|yet)\b|\d(?:,\d{3}|00|k\b| ?(?:%|per ?cent|million))"
    ),
    casualties={"DEAD": r"\b(?:dead|deaths?|kill(?:s|ed|ing)|toll)\b", "MISSING": r"missing|unaccounted"},
    opposites=(
        (
            r"\b(?:clos(?:ed|es|ure)|shut|blocked|impassable|suspended|cancell?ed|halted|cut off)\b",
            r"\b(?:(?:re-?)?open(?:s|ed)?|passable|cleared|resum(?:ed|es)|running)\b",
        ),
        (r"\b(?:unsafe|contaminated|dangerous|undrinkable|unfit)\b", r"\b(?:safe|drinkable)\b"),
        (r"\b(?:(?:is|are|still|went) (?:out|down|off)|outages?)\b", r"\b(?:restored|back (?:on|up)|working)\b"),
        (
            r"\b(?:lifted|rescinded|expired|called off)\b",
            r"\b(?:issued|ordered|declared|imposed|in effect)\b",
        ),
        (r"\b(?:falling|receding|dropping)\b", r"\brising\b"),
    ),
)
