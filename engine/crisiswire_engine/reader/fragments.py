"""DCBRTS's fragments (its section III-B): a post's sentences, each classified alone.

The paper keeps every situational fragment as a post of its own. Here a post stays whole and only loses what is
clearly sentiment, since a sentence that tells nothing alone can still change what its neighbours mean.
"""

import re

from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.classifier import Classifier
from crisiswire_engine.text.tokens import STOP_WORD, Tokens, tokenize

CLEARLY_NOT_SITUATIONAL = 0.2
LAST_CUT = 2000
"""Whatever follows this many characters is one piece."""

CLOSERS = dict(zip('([{（【「『《〈“"', ')]}）】」』》〉”"', strict=True))
# An apostrophe is no quotation mark, so single quotes count only at the edge of a word.
_MARK = re.compile(r"""[][(){}（）【】「」『』《》〈〉“”"‘]|(?<!\w)['’]|['’](?!\w)""")
_SINGLE_QUOTES = "'‘’"

# No list could hold every way to deny, doubt, date or place a fact. So these list what is safe to lose instead:
# a sentence goes only if it voices a feeling, and every word of it is here or is still in the post afterwards.
_FEELING = re.compile(
    r"\b(?:pray(?:ers?|ing| for|for)|(?:please|pls|let's) pray|thoughts|condolences|rip|rest in peace|bless|mercy|"
    r"god (?:help|save|protect|be with)|(?:stay|keep|be) ?(?:safe|strong)|take care|hop(?:e|ing) .{0,40}(?:safe|ok)|"
    r"sad|heart|tragic|terrible|horrible|awful|omg|my god)|"
    r"愿|祈|保佑|天佑|加油|挺住|安息|默哀|致敬|走好|心痛|痛心|心疼|难过|泪目|辛苦|众志成城|一方有难|希望.{0,12}平安"
)
_NEVER_LOST = re.compile(r"""[?@"“”()\[\]【】]|(?:please|pls|plz) (?:help|save)""")
_HARMLESS_WORDS = frozenset(
    """
    a affected again all allah almighty always amen and are at awful be bless blessings breaking breaks broken care
    city condolences country day dear deepest deeply everybody everyone families family folks for friends go god goes
    going guys have heart heartbreaking heartbroken heartfelt hearts help hope hoping horrible how i i'm in involved is
    it it's jesus just keep let let's lord love loved may mercy my news of oh ok okay omg on ones our out peace people
    please pls plz pray prayer prayers praying protect really rest rip sad saddened safe safety save sending so soul
    souls stay staysafe staystrong strong such take that the their them there this those thoughts to tragedy tragic
    terrible truly us very victims we what with you your
    """.split()
)
_HARMLESS_CHARACTERS = frozenset(
    "愿祈祷福保佑天加油挺住安息默哀致敬走好心痛疼难过泪目辛苦众志成城一方有八支援希望平逝者生坚强大家所人都们你我的了啊呀"
    "太真向英雄路切定要同胞灾区民早日渡共关归来顺利为祝"
)


def sentences(text: str, language: Language) -> list[str]:
    """Pieces that, joined, give the text again. No cut falls inside a number, a bracket or a quotation."""
    ends = {end.end() for end in language.sentence_end.finditer(text, 0, LAST_CUT)}
    marks = {mark.start() for mark in _MARK.finditer(text, 0, LAST_CUT)}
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
    tokens = tokenize(pieces, language)
    scores = classifier.classify(tokens).situational
    facts = [piece for piece, score in enumerate(scores) if score >= SITUATIONAL_THRESHOLD]
    stated = {word for piece in facts for word in tokens.words(piece, STOP_WORD) if word.isalpha()}
    idle = {
        piece
        for piece, score in enumerate(scores)
        if facts and score < CLEARLY_NOT_SITUATIONAL and _is_mere_feeling(tokens, piece, stated, language)
    }
    return "".join(part for piece, part in enumerate(pieces) if piece not in idle).strip() if idle else text


def _is_mere_feeling(tokens: Tokens, piece: int, stated: set[str], language: Language) -> bool:
    folded = tokens.folded_text(piece)
    if not _FEELING.search(folded) or language.negation.search(folded) or _NEVER_LOST.search(folded):
        return False
    words = tokens.words(piece, STOP_WORD)
    return all(word in stated or word in _HARMLESS_WORDS or _HARMLESS_CHARACTERS.issuperset(word) for word in words)
