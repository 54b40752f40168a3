"""Cutting Han text by remembered phrases and pieces. The posts are fictional."""

import random
import re
from importlib.resources import files

import numpy as np

from crisiswire_engine.languages import CHINESE
from crisiswire_engine.languages.chinese import dictionary, segment
from crisiswire_engine.text.characters import fold, fold_codes
from crisiswire_engine.text.phrases import Phrases
from crisiswire_engine.text.seams import pair_table, part_at_seams

SAMPLE = files("crisiswire_server.samples").joinpath("fictional-earthquake-zh.jsonl").read_text("utf-8")
PHRASES = list(dict.fromkeys(re.findall("[\u4e00-\u9fff]{1,64}", fold(SAMPLE))))


def starts(word_starts, phrases):
    return np.flatnonzero(word_starts(fold_codes("".join(f"{phrase}\n" for phrase in phrases)))).tolist()


def pieces(phrase, entries):
    bounds = part_at_seams(fold_codes(phrase + "\n"), np.array([[0, len(phrase)]]), pair_table(entries))
    return [phrase[start:end] for start, end in bounds]


def test_a_seam_lies_beside_a_common_word_and_inside_none():
    entries = "大桥 900 n\n封闭 900 v\n青岚 3 ns\n"
    assert pieces("青岚山大桥封闭了", entries) == ["青岚山", "大桥", "封闭", "了"]
    assert pieces("青岚山大桥封闭了", entries + "青岚山大桥 2 ns\n") == ["青岚山大桥", "封闭", "了"]


def test_words_are_nearly_always_those_of_the_segmenter():
    words = [word for phrase in PHRASES for word in (*segment(phrase), "\n")]
    places = np.cumsum([0, *map(len, words)]).tolist()
    expected = {place for place, word in zip(places, words, strict=False) if word != "\n"}
    assert len(expected) > 500
    assert len(expected.symmetric_difference(starts(CHINESE.word_starts, PHRASES))) < len(expected) / 200


def test_cuts_depend_neither_on_what_is_remembered_nor_on_the_batch():
    chance, text = random.Random(0), "".join(PHRASES)
    places = [chance.randrange(len(text) - 150) for _ in range(1500)]
    phrases = [text[place : place + chance.choice([1, 2, 3, 4, 5, 9, 64, 65, 150])] for place in places]
    forwards, backwards = Phrases(segment, dictionary()), Phrases(segment, dictionary())
    one_by_one = [starts(backwards.word_starts, [phrase]) for phrase in reversed(phrases)][::-1]
    offsets = np.cumsum([0, *(len(phrase) + 1 for phrase in phrases)]).tolist()
    expected = [offset + start for offset, found in zip(offsets, one_by_one, strict=False) for start in found]
    assert starts(forwards.word_starts, phrases) == expected
    assert starts(forwards.word_starts, phrases) == expected
