"""Words with jieba's part-of-speech tags."""

import threading
import warnings
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from crisiswire_engine.lang.zh import segmenter
from crisiswire_engine.tasa.settings import Tagger

MOST_GUESSED_CHARACTERS = 200
_loading = threading.Lock()


class Word(NamedTuple):
    text: str
    tag: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tag(folded: str, tagger: Tagger = "rjieba") -> list[Word]:
    """The text must be folded, as jieba's dictionary has only simplified characters."""
    words, start = [], 0
    for text, part in segmenter().tag(folded) if tagger == "rjieba" else _posseg_pairs(folded):
        words.append(Word(text, part, start))
        start += len(text)
    return words


def _posseg_pairs(folded: str) -> Iterator[tuple[str, str]]:
    """jieba.posseg guesses at unknown words with a hidden Markov model, which tries all 256 of its states on a
    character that it has never seen. So it is given no such character, and only the start of a long text."""
    with _loading:
        tokenizer, known = _load_posseg()
    guessed, rest = folded[:MOST_GUESSED_CHARACTERS], folded[MOST_GUESSED_CHARACTERS:]
    for unseen, run in groupby(guessed, lambda character: "\u4e00" <= character <= "\u9fff" and character not in known):
        yield from ((pair.word, pair.flag) for pair in tokenizer.cut("".join(run), HMM=not unseen))
    for start in range(0, len(rest), MOST_GUESSED_CHARACTERS):
        piece = rest[start : start + MOST_GUESSED_CHARACTERS]
        yield from ((pair.word, pair.flag) for pair in tokenizer.cut(piece, HMM=False))


@cache
def _load_posseg() -> tuple[Any, frozenset[str]]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pkg_resources is deprecated")
        warnings.filterwarnings("ignore", category=SyntaxWarning)
        import jieba
        import jieba.posseg

    # Left to initialize itself, jieba would unmarshal whatever is named jieba.cache in the shared temporary folder.
    cutter = jieba.Tokenizer()
    cutter.FREQ, cutter.total = cutter.gen_pfdict(cutter.get_dict_file())
    cutter.initialized = True
    return jieba.posseg.POSTokenizer(cutter), frozenset(jieba.posseg.char_state_tab_P)
