"""English, as it is written on Twitter and its successors."""

import re

from crisiswire_engine.lang.en.phrasing import PHRASING
from crisiswire_engine.lang.en.words import WORDS
from crisiswire_engine.lang.language import COMMON_NOISE, Language, rule
from crisiswire_engine.text.characters import LATIN

STOP_WORDS = """
about above after again against all also am amp an and any are aren't as at be because been before being below
between both but by can can't cannot could couldn't did didn't do does doesn't doing don't dont down during each
even ever few for from further get gets got had hadn't has hasn't have haven't having he he's her here here's hers
him his how i'd i'll i'm i've if im in into is isn't it it's its itself just let let's may me might more most mt much
must my no nor not now of off on once only or other our ours out over own per pls plz re rt same she she's should so
some still such than that that's the their theirs them then there there's these they they're this those through to
too under until up upon ur us very via was wasn't we we're we've were weren't what what's when where which while who
whom why will with won't would yet you you're your yours
"""

ENGLISH = Language(
    code="en",
    script=LATIN,
    noise=(*COMMON_NOISE, rule(r"RT(?<!\wRT) ?@\w+:?"), rule(r"MT(?<!\wMT) ?@\w+:?")),
    tidying=(
        rule(r"\b(?:h|ht|htt|https?) ?(?:…|\.\.\.)\W*$", "…"),
        rule(r"[(\[]?\b(?:via|cc|h/t)\b:?(?: ?@\w+)+[)\]]?"),
        rule(r"""^["“. ]{0,4}(?:@\w+ ?:\s*|RT\b:?\s*)+""", ""),
        rule(r" ([.,;:!?])(?=\s|$)", r"\1"),
        rule(r"(?<![\s:|,–—>~-])[\s:|,–—>~-]+\.?$|^[\s:|,–—>]+", ""),
    ),
    words=WORDS,
    phrasing=PHRASING,
    stop_words=frozenset(STOP_WORDS.split()),
    negation=re.compile(
        r"\b(?:no|not|never|none|nobody|cannot|false|fake|hoax|untrue|den(?:y|ies|ied)|rumou?rs?|debunk\w*)\b|n't\b"
    ),
    cut_off=re.compile(
        r"[….](?:(?<=[\w,;-]…)|(?<=[\w,;-] …)|(?<=[\w,;-]\.\.\.)|(?<=[\w,;-] \.\.\.)|(?<=\w \.)|(?<=[a-z]\.\.))"
        r"\s*(?:(?:https?:|#)\S*\s*){0,4}$"
    ),
    sentence_end=re.compile(r"(?<![.!?])(?<!\b[A-Z])(?<!\b(?:Mr|Dr|St|Mt|No|no|Ft|vs))(?<![ap]\.m)[.!?]++(?=\s)"),
)
