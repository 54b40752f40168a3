"""English numbers, qualifiers and hazards."""

import re
from fractions import Fraction

from crisiswire_engine.lang.words import Words

UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NOT_A_NAME = """Alert|Cat|Category|Cent[er]+|Damage|Force|Hunters?|Prep\\w*|Recovery|Relief|Response|Safety|Season
|Signal|Strong|Surge|Team|Track\\w*|Update|Victims?|Warning|Watch""".replace("\n", "")

WORDS = Words(
    numerals={word: value for value, word in enumerate(UNITS.split())}
    | {word: 10 * value for value, word in enumerate(TENS.split(), 2)}
    | {"half": Fraction(1, 2)},
    scales={"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "lakh": 10**5, "lakhs": 10**5}
    | {"million": 10**6, "mln": 10**6, "mn": 10**6, "m": 10**6, "crore": 10**7},
    number_fillers=frozenset({"a", "and", "+"}),
    short_scales=False,
    qualifiers={
        "at least": r"(?:at[ -]?least|no (?:fewer|less) than) ?\0|\0 ?(?:\+|or more|(?:-|–|to) ?\d)",
        "more than": r"(?:more than|\bover|above|upwards of|>|tops|passes|exceeds|crosses|\bpast) ?\0",
        "about": r"(?:about|around|\bsome|nearly|almost|roughly|approx\w*\.?|close to|estimated|nears|~) ?\0",
        "up to": r"(?<!toll )(?<!now )(?<!is )(?<!goes )(?:up ?to|as many as) ?\0",
    },
    hazards={
        "earthquake": r"quake|aftershock|tremor|temblor",
        "tsunami": r"tsunami",
        "storm": r"hurricane|typhoon|cyclone|storm|blizzard",
        "tornado": r"tornado|twister",
        "flood": r"flood|deluge|monsoon",
        "landslide": r"landsli[dp]|mudslide|rockslide|debris flow",
        "avalanche": r"avalanche|snowslide",
        "fire": r"fire(?<!gunfire)(?<!ceasefire)s?\b(?! ?(?:dep|fight|crew|brig|truck|stat|serv|chief))|blaze|inferno",
        "eruption": r"volcan|eruption",
        "explosion": r"explosion|blasts?\b",
        "attack": r"bomb(?!ay|ard)|shooting|gunm[ae]n|terror",
        "collapse": r"collapse",
        "crash": r"crash|derail|overturn|capsiz|collision|shipwreck",
        "heat": r"heat ?wave",
    },
    storm=re.compile(
        rf"(?:[Hh]urricane|[Tt]yphoon|[Cc]yclone|[Tt]ropical ?[Ss]torm|Storm(?= ))(?: #?(?=\w+(?!\w| [A-Z][a-z]))|)"
        rf"(?!(?:{NOT_A_NAME})\b)([A-Z][a-z]{{2,}})"
    ),
    more_people=re.compile(
        r" ?(?:(?!of\b|us\b|people|persons)[a-z]+ ?){1,2}(?:,? ?(?:and|plus|&|\+)|,|(?<=adults )|(?<=adult )) ?"
    ),
    year=re.compile(r"[12](?<!since .)(?<!than .)(?<![\d,.$/-].)[09]\d\d(?![\d,/-]|\.\d| (?:peop|home|hous|fam))"),
    several=re.compile(r"(?:separate|unrelated|both) (?:accidents|incidents|crashes|disasters)"),
    lifted=re.compile(
        r"\b(?:lift|cancel|rescind|withdr[ae]w|downgrad|expir|revok|drop|remov|call\w* off|end(?:s|ed)?\b|is over|no\b"
        r"|all.clear|return|go home|allowed|discontinu|lapse|stood down)"
    ),
    ordered=re.compile(r"\border|told to|mandatory"),
    hashtag=re.compile(r"#\w{3,}"),
    next_story=re.compile(r"[①-⑳•｜]"),
    quoted_author=re.compile(r"T(?<=\b[RM]T) ?@(\w+)"),
    aside=re.compile(
        r"\b(?:breaking(?: news)?|update|urgent|just in|(?:please|pls|plz)(?: (?:share|rt|retweet))?|rt|via|wow|omg"
        r"|oh(?: no| my god)?|can'?t believe)\b"
    ),
    plea=re.compile(r"\b(?:still|again|also|needs?|yet)\b"),
)
