"""Cleaning, tokenizing, searching and counting. The posts are fictional."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fiction
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.lang.zh import segment
from crisiswire_engine.selection import count_words
from crisiswire_engine.sketches.repeats import Repeats
from crisiswire_engine.sketches.terms import HALF_LIFE, TermCounts
from crisiswire_engine.text.characters import fold
from crisiswire_engine.text.tokens import MENTION, tokenize

PIECES = [
    *"\n\0\r @#&;:.,'…[]【】/‖İß１",
    "&#10;",
    "&amp;",
    "RT @a:",
    "http://",
    "//@",
    "地震",
    "災區",
    "12",
    "dead",
    "😀",
]
POSTS = st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=15).map("".join), max_size=6)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


def words(text, language=ENGLISH):
    return tokenize([text], language).words(0, MENTION)


def test_numbers_apostrophes_and_mentions_stay_whole():
    assert words("RT @desk: 1,200 can’t reach 3.5km, says @fire_hq http://x.example/a") == [
        *["1,200", "can't", "reach", "3.5km", ",", "says", "@fire_hq"]
    ]


def test_traditional_characters_are_read_as_simplified():
    assert words("災區發生地震", CHINESE) == ["灾区", "发生", "地震"]


def test_a_retweet_has_the_fingerprint_of_its_original_and_a_new_toll_does_not():
    texts = ["12 dead in Alderby", "RT @desk: 12 dead in #Alderby! http://x.example", "13 dead in Alderby"]
    first, retweet, update = tokenize(texts, ENGLISH).fingerprints
    assert first == retweet != update


@pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])
@seeded
@given(POSTS)
def test_a_post_is_read_the_same_whatever_its_neighbours(language, texts):
    together = tokenize(texts, language)
    assert together.cleaned.count("\n") == len(texts)
    for index, text in enumerate(texts):
        alone = tokenize([text], language)
        assert together.cleaned_text(index) == alone.cleaned_text(0)
        assert together.words(index, MENTION) == alone.words(0, MENTION)
        assert len(fold(text)) == len(text)
        assert language.tidy(alone.cleaned_text(0)).isprintable()


def test_remembered_phrases_are_cut_as_the_segmenter_cuts_them():
    phrases = ["".join(filter(lambda c: c > "\u4dff" and c < "\ua000", text)) for text in fiction.texts("zh", 200, 5)]
    for _ in range(2):
        tokens = tokenize(phrases, CHINESE)
        assert [tokens.words(index, MENTION) for index in range(len(phrases))] == [segment(fold(p)) for p in phrases]


def test_new_phrases_are_cut_alike_however_many_come_at_once():
    chance = np.random.default_rng(0)
    letters = [letter for letter in fold("".join(fiction.texts("zh", 50))) if "\u4e00" <= letter < "\ua000"]
    phrases = ["".join(chance.choice(letters, size)) for size in chance.integers(1, 65, 400)] * 2
    tokens = tokenize(phrases, CHINESE)
    assert [tokens.words(index, MENTION) for index in range(len(phrases))] == list(map(segment, phrases))


NOISY = [
    *"\n\0 \u200b@#&;:|·[]LO2c¡云桥",
    *"&#64; &#10; &nbsp; quot; #x1f; \\n RT MT http s: pic. twitter.com/ // ... 回复 回覆 展开 展開 收起 全文".split(),
    *"转发 轉發 微博 的微博 视频 視頻 网页 網頁 链接 查看图片 云溪· [泪]".split(),
]


@pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_cleaning_a_batch_gives_what_cleaning_each_post_would(language):
    chance = random.Random(0)
    texts = ["".join(chance.choices(NOISY, k=chance.randrange(12))) for _ in range(20_000)]
    assert language.clean_lines(texts).split("\n")[:-1] == list(map(language.clean, texts))


@pytest.mark.timeout(20)
@pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])
@pytest.mark.parametrize("unit", ["#", "⧉", "⌖", "- ", "via @a ", "RT ", "h", ". "])
def test_tidying_never_backtracks(language, unit):
    """Thirty times the longest post: a rule that is quadratic would take hours."""
    assert "洪水" in language.tidy(f"洪水{unit * (1_000_000 // len(unit))}x")


def test_two_chinese_characters_count_as_a_word():
    assert [count_words(text) for text in ("12 dead, police say", "发生地震，3人受伤。", "")] == [4, 5, 0]


def test_a_word_counts_once_a_post_and_fades():
    counts, tokens = TermCounts(), tokenize(["flood flood road", "flood"], ENGLISH)
    idf, _ = counts.add_and_measure(tokens)
    assert counts.frequency(tokens.hashes).tolist() == [2, 2, 1, 2]
    assert idf == pytest.approx(np.log([2, 2, 2, 3 / 2]))
    counts.add(tokenize(["rain"] * HALF_LIFE, ENGLISH), np.ones(HALF_LIFE, bool))
    assert counts.frequency(tokens.hashes[:1]) == 1


def test_a_much_copied_wording_is_remembered_through_a_flood_of_others():
    repeats, chance = Repeats(), np.random.default_rng(0)
    fingerprints = np.concatenate([np.full(100, 7, np.uint64), chance.integers(8, 2**63, 50_000, np.uint64)])
    authors = np.resize(chance.integers(1, 2**63, 20, np.uint64), len(fingerprints))
    assert repeats.update(fingerprints, authors, np.arange(len(fingerprints)))[:3].tolist() == [0, 1, 2]
    posts, people = repeats.together([7], [int(authors[0])])
    assert posts == 100
    assert 17 <= people <= 22
