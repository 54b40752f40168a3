"""DCBRTS's fragments (its section III-B): a post's sentences, each classified alone.

The paper keeps every situational fragment as a post of its own. Here a post stays whole and only loses what is
clearly sentiment, since a sentence that tells nothing alone can still change what its neighbours mean.
"""

import re

from crisiswire_engine.classify.classifier import Classifier
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Category
from crisiswire_engine.languages import Language
from crisiswire_engine.text.characters import fold
from crisiswire_engine.text.tokens import tokenize

CLEARLY_NOT_SITUATIONAL = 0.15
CLEARLY_NOT_URGENT = 0.25

CLOSERS = dict(zip('([{（【「『《〈“"', ')]}）】」』》〉”"', strict=True))
# An apostrophe is no quotation mark, so single quotes count only at the edge of a word.
_MARK = re.compile(r"""[][(){}（）【】「」『』《》〈〉“”"‘]|(?<!\w)['’]|['’](?!\w)""")
_SINGLE_QUOTES = "'‘’"

# Figures, contacts, questions, and words that doubt, correct, date or attribute what stands beside them.
_BEARS_ON_THE_REST = re.compile(
    r"[\d@?]|\w\.\w|\b(?:"
    r"correct\w*|wrong\w*|mistak\w*|error|oops|retract\w*|disregard|ignore|scratch|delet\w*|actually|but|however|"
    r"(?:un)?confirm\w*|(?:un)?verif\w*|alleged\w*|apparently|supposedly|reportedly|claim\w*|sa(?:ys?|id)|heard|"
    r"true|truth|lie[sd]?|lying|liars?|nope|nah|nonsense|rubbish|bullshit|bs|bogus|myth|scam|misinfo\w*|photoshop\w*|"
    r"doubt\w*|maybe|if|unless|imagine|dream\w*|nightmare|jok\w*|kidding|jk|lol|prank|satire|drill|exercise|test|movie|"
    r"old|ago|anniversary|remember\w*|last|update\w*|cancel\w*|lifted|over|resolved|found|rescued|safe now|now safe|"
    r"call|text|contact|phone|e-?mail|dm|whatsapp|dont|didnt|isnt|wasnt|arent"
    r")\b|"
    r"更正|纠正|有误|错|假|谣|骗|澄清|核实|证实|属实|据说|听说|网传|据传|传言|如果|但是|其实|玩笑|梦|演习|演练|电影|旧闻|去年|"
    r"年前|周年|当年|更新|取消|解除|解决|获救|救出|找到|脱险|已|没|勿|别|吗|联系|电话|微信|私信|地址|位置"
)


def sentences(text: str, language: Language) -> list[str]:
    """Pieces that, joined, give the text again. No cut falls inside a number, a bracket or a quotation."""
    ends = {end.end() for end in language.sentence_end.finditer(text)}
    marks = {mark.start() for mark in _MARK.finditer(text)}
    cuts = [0]
    awaited: list[str] = []
    for position in sorted(ends | marks):
        if position in ends and not awaited and not _inside_number(text, position):
            cuts.append(position)
        if position in marks:
            _follow_mark(text, position, awaited)
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True) if start < end]


def _inside_number(text: str, position: int) -> bool:
    """Some posts have spaces around their punctuation, as in `6 . 8`."""
    return (
        text[max(position - 3, 0) : position - 1].rstrip()[-1:].isdigit()
        and text[position : position + 2].lstrip()[:1].isdigit()
    )


def _follow_mark(text: str, position: int, awaited: list[str]) -> None:
    mark = "'" if text[position] in _SINGLE_QUOTES else text[position].replace("”", '"')
    if awaited and mark == awaited[-1]:
        awaited.pop()
    elif mark in CLOSERS:
        awaited.append(CLOSERS[mark].replace("”", '"'))
    elif mark == "'" and text[position + 1 : position + 2].isalnum():
        awaited.append(mark)


def factual_part(text: str, classifier: Classifier) -> str:
    """A tidied post without its sentences of mere sentiment, or unchanged if it has none or nothing else."""
    language = classifier.language
    pieces = sentences(text, language)
    if len(pieces) < 2:
        return text
    labels = classifier.classify(tokenize(pieces, language))
    sentiment = (
        (labels.situational < CLEARLY_NOT_SITUATIONAL)
        & (labels.urgency < CLEARLY_NOT_URGENT)
        & (labels.category == Category.SYMPATHY)
    )
    if not (labels.situational >= SITUATIONAL_THRESHOLD).any():
        return text
    kept = [piece for piece, idle in zip(pieces, sentiment, strict=True) if not idle or _matters(piece, language)]
    return text if len(kept) == len(pieces) else "".join(kept).strip()


def _matters(sentence: str, language: Language) -> bool:
    folded = fold(sentence)
    return bool(language.negation.search(folded) or _BEARS_ON_THE_REST.search(folded))
