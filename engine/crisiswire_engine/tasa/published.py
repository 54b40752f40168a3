"""The three polishing steps as section 3.2 gives them. They can change what a post says."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from crisiswire_engine.posts import Doc
from crisiswire_engine.tasa.borrowing import mostly_own
from crisiswire_engine.tasa.polishing import FEWEST_CLAUSES, FEWEST_WORDS, Polished, count_spoken, word_slots
from crisiswire_engine.tasa.scoring import TopicScorer
from crisiswire_engine.tasa.sentences import places_in, render
from crisiswire_engine.tasa.settings import Tagger, TasaSettings
from crisiswire_engine.tasa.tagging import Word, tag
from crisiswire_engine.tasa.times import find_times
from crisiswire_engine.text.characters import fold

CLAUSE = re.compile(r"((?:[^,;。!?【】…]|(?<=\d),(?=\d{3}))+)([,;。!?]?)")
# Prepositions and position words. jieba draws the line elsewhere than NLPIR, whose choices show in Table 2.
FRONTED_TAGS = ("p", "f")
FRONTED_WORDS = frozenset(("截至", "截止", "因为", "由于", "以来", "面前"))
NOT_FRONTED = frozenset(("因", "其中", "东方", "南方", "西方", "北方"))


@dataclass(frozen=True)
class Clause:
    text: str
    stop: str
    words: list[Word]


def polish_as_published(doc: Doc, scorer: TopicScorer, spelled: Mapping[str, Doc], settings: TasaSettings) -> Polished:
    """`spelled` has the topic words, heaviest first, each with a post that uses it."""
    clauses = split_clauses(doc.tidied, settings.tagger)
    if settings.filter_clauses:
        clauses = filter_clauses(clauses, scorer)
    added = supplement(clauses, doc, spelled, settings.tagger) if settings.supplement else []
    if settings.reorder:
        clauses = reorder(clauses)
    body = join_clauses(clauses)
    if not mostly_own(body, "".join(added)):
        added = []
    return Polished(render("，".join([*added, body])), tuple(dict.fromkeys(spelled[word] for word in added)))


def split_clauses(text: str, tagger: Tagger) -> list[Clause]:
    return [
        Clause(text[slice(*match.span(1))].strip(), text[slice(*match.span(2))], tag(match[1], tagger))
        for match in CLAUSE.finditer(fold(text))
        if match[1].strip()
    ]


def join_clauses(clauses: Sequence[Clause]) -> str:
    text = "".join(clause.text + (clause.stop or "，") for clause in clauses)
    return text[:-1] + "。" if text.endswith((*",，;；",)) else text


def filter_clauses(clauses: list[Clause], scorer: TopicScorer) -> list[Clause]:
    """Of more than three clauses, drop those under four words, then those that Eq. 3.3 scores no higher.

    The paper compares with "the deleted one". Where there are several we take their mean.
    """
    short = [count_spoken(clause.words) < FEWEST_WORDS for clause in clauses]
    if len(clauses) < FEWEST_CLAUSES or not any(short):
        return clauses
    scored = list(
        zip(clauses, scorer.score_clauses([word_slots(c.words) for c in clauses]).tolist(), short, strict=True)
    )
    bar = fmean(score for _, score, is_short in scored if is_short)
    long = [(clause, score) for clause, score, is_short in scored if not is_short]
    return [clause for clause, score in long if score > bar] or [clause for clause, _ in long] or clauses


def supplement(clauses: Sequence[Clause], doc: Doc, topic_words: Mapping[str, Doc], tagger: Tagger) -> list[str]:
    """A time, a place and an event word from the topic words, in that order, for each that the clauses lack."""
    present = _factors(fold(join_clauses(clauses)), [word for clause in clauses for word in clause.words], doc)
    offered = {word: _factors(fold(word), tag(fold(word), tagger), user) for word, user in topic_words.items()}
    return [
        word
        for factor, has in enumerate(present)
        if not has
        and (word := next((w for w, kinds in offered.items() if True in kinds and kinds.index(True) == factor), ""))
    ]


def _factors(folded: str, words: Sequence[Word], doc: Doc) -> tuple[bool, bool, bool]:
    """NLPIR's /t, /f and /n."""
    tags = {word.tag for word in words}
    return "t" in tags or bool(find_times(folded)), bool(places_in(folded, doc)), any(t.startswith("n") for t in tags)


def reorder(clauses: list[Clause]) -> list[Clause]:
    """Each clause with a preposition or a position word moves to the front in turn, as Table 2 shows."""
    fronted, others = [], []
    for clause in clauses:
        moves = any(
            w.text in FRONTED_WORDS or (w.tag in FRONTED_TAGS and w.text not in NOT_FRONTED) for w in clause.words
        )
        if moves:
            fronted.append(Clause(clause.text, clause.stop if clause.stop in ",，" else "，", clause.words))
        else:
            others.append(clause)
    return [*reversed(fronted), *others]
