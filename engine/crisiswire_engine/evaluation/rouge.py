"""ROUGE-1, -2, -L and -SU4 (Lin 2004), for English, Chinese and both at once."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from statistics import fmean
from typing import NamedTuple

from crisiswire_engine.selection import HAN_CHARACTER, count_words
from crisiswire_engine.text.characters import fold

MEASURES = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-SU4")
MOST_SKIPPED = 4

# Not a language's own cleaning: a score must not move when a system under test changes.
_MARKUP = re.compile(r"#|\bRT\b|@[-\w]+:?|https?:[^\s\u3000-\u9fff]*")
_TOKEN = re.compile(f"{HAN_CHARACTER.pattern}|[0-9a-z]+")


class Score(NamedTuple):
    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, matched: int, offered: int, wanted: int) -> Score:
        if not matched:
            return cls(0.0, 0.0, 0.0)
        return cls(matched / offered, matched / wanted, 2 * matched / (offered + wanted))


Scores = dict[str, Score]
"""By the names in MEASURES."""


def without_markup(line: str) -> str:
    return _MARKUP.sub(" ", html.unescape(line))


def word_count(lines: Iterable[str]) -> int:
    return sum(count_words(without_markup(line)) for line in lines)


class Passage:
    """A summary as ROUGE sees it: Porter stems and Chinese characters, stop words included.

    Word pairs run on from one line to the next, as in the reference implementation.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = [list(map(_stemmer(), _TOKEN.findall(fold(without_markup(line))))) for line in lines]
        tokens = list(chain.from_iterable(self.lines))
        self.words = Counter(tokens)
        self.pairs = Counter(pairwise(tokens))
        self.skips = Counter(
            chain.from_iterable(zip(tokens, tokens[gap + 1 :], strict=False) for gap in range(MOST_SKIPPED + 1))
        )


def rouge(summary: Passage, references: Sequence[Passage]) -> Scores:
    """Precision, recall and F are each the mean over the references."""
    return mean_scores([_against(summary, reference) for reference in references])


def one_against_the_others(references: Sequence[Passage]) -> Scores:
    return mean_scores([rouge(one, [other for other in references if other is not one]) for one in references])


def mean_scores(several: Sequence[Scores]) -> Scores:
    return {name: Score(*map(fmean, zip(*(each[name] for each in several), strict=True))) for name in MEASURES}


def _against(summary: Passage, reference: Passage) -> Scores:
    words = (summary.words & reference.words).total(), summary.words.total(), reference.words.total()
    pairs = (summary.pairs & reference.pairs).total(), summary.pairs.total(), reference.pairs.total()
    skips = (summary.skips & reference.skips).total(), summary.skips.total(), reference.skips.total()
    in_order = _union_lcs(summary, reference), *words[1:]
    skips_and_words = tuple(map(sum, zip(skips, words, strict=True)))
    counts = words, pairs, in_order, skips_and_words
    return {name: Score.of(*count) for name, count in zip(MEASURES, counts, strict=True)}


def _union_lcs(summary: Passage, reference: Passage) -> int:
    """Summary-level ROUGE-L, which does not depend on the order of lines.

    A reference's word is matched if it is in a longest common subsequence of its line and any line of the summary,
    and no word is matched more often than the summary has it.
    """
    from rapidfuzz.distance import LCSseq

    matched: Counter[str] = Counter()
    for wanted in reference.lines:
        blocks = (block for line in summary.lines for block in LCSseq.editops(wanted, line).as_matching_blocks())
        positions = {position for block in blocks for position in range(block.a, block.a + block.size)}
        matched.update(wanted[position] for position in positions)
    return (matched & summary.words).total()


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=1 << 16)(PorterStemmer().stem)
