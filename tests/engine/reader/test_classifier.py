"""The shipped classifiers. Every post here is fictional, and none is among those that they learnt from."""

import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.labels import Category
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.reader import Classifier
from crisiswire_engine.reader.classifier import SHIPPED
from crisiswire_engine.reader.rows import FIRST_NUMBER, FIRST_WORD, UNKNOWN_WORD, WINDOW, read_rows
from crisiswire_engine.sketches.hashing import hash_words, index_table
from crisiswire_engine.text.tokens import tokenize

WORDS = "flood 12 dead pray for us bridge closed @ann #help ! 地震 被困 三人 加油 qzxv 🙏".split()
POSTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join) | st.text(max_size=30), max_size=12)


def classify(texts, language):
    return Classifier.shipped(language).classify(tokenize(texts, language))


def embed(texts, language):
    return Classifier.shipped(language).embed(tokenize(texts, language))


@pytest.mark.parametrize(
    ("language", "text", "category"),
    [
        (ENGLISH, "Officials confirm 18 people killed and 70 injured in the landslide", Category.AFFECTED_PEOPLE),
        (ENGLISH, "Highway 9 closed after flood water damaged two bridges", Category.INFRASTRUCTURE),
        (ENGLISH, "Flash flood warning in effect for the county until 6pm", Category.CAUTION_AND_ADVICE),
        (ENGLISH, "Red Cross is accepting donations of blankets at the town hall for flood victims", Category.AID),
        (ENGLISH, "Our prayers go out to everybody tonight", Category.SYMPATHY),
        (ENGLISH, "lol my cat just fell asleep on my homework", Category.UNRELATED),
        (CHINESE, "山体垮塌已致6人遇难，另有3人失联", Category.AFFECTED_PEOPLE),
        (CHINESE, "气象台发布台风橙色预警，请市民减少外出，注意防范", Category.CAUTION_AND_ADVICE),
        (CHINESE, "祈福，愿所有人平安，加油", Category.SYMPATHY),
    ],
)
def test_plain_posts_get_their_category(language, text, category):
    labels = classify([text], language)
    assert labels.category[0] == category
    assert (labels.situational[0] >= 0.5) == (category not in (Category.SYMPATHY, Category.UNRELATED))


@pytest.mark.parametrize(
    ("language", "fact", "sentiment"),
    [
        (ENGLISH, "Police confirm 5 injured in the blast.", "My heart goes out to them all, God bless."),
        (ENGLISH, "The river bridge has collapsed and the road is closed.", "So sad. Praying for everyone!"),
        (ENGLISH, "23 people have died in the quake.", "My heart goes out to them all, God bless."),
        (ENGLISH, "12 dead.", "My thoughts and prayers are with the victims and their families."),
        (ENGLISH, "Power is out across the east side.", "May God have mercy on all their souls."),
        (CHINESE, "地震已造成15人遇难，40人受伤。", "太难过了，愿逝者安息！"),
    ],
)
def test_a_fact_beside_a_sentiment_is_situational(language, fact, sentiment):
    scores = classify([sentiment, f"{fact} {sentiment}", f"{sentiment} {fact}"], language).situational
    assert (scores >= 0.5).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("language", "call", "news"),
    [
        (ENGLISH, "Please send rescue, 6 of us trapped on a roof on Elm St", "Inquiry into the crash opens next week"),
        (CHINESE, "求助！我家四口人被困在二楼，水还在上涨，急需救援", "某公司向灾区捐款100万元"),
        (CHINESE, "房子塌了，我爸爸被埋在里面，快来救救他", "市区供电已全部恢复"),
        (CHINESE, "緊急求救，村裡三十多人被困，請求救援", "救援队已抵达县城"),
    ],
)
def test_a_call_for_rescue_is_situational_and_urgent(language, call, news):
    labels = classify([call, news], language)
    assert labels.situational[0] >= 0.5
    assert labels.urgency[0] > 0.6 > 0.5 > labels.urgency[1]


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(texts=POSTS)
def test_results_are_the_same_to_the_bit_in_any_batch(language, texts):
    classifier, tokens = Classifier.shipped(language), tokenize(texts, language)

    def results(tokens):
        labels = classifier.classify(tokens)
        return np.column_stack([labels.situational, labels.category, labels.urgency, classifier.embed(tokens)])

    together = results(tokens)
    assert results(tokens.take(np.arange(len(texts))[::-1]))[::-1].tobytes() == together.tobytes()
    for text, row in zip(texts, together, strict=True):
        assert results(tokenize([text], language)).tobytes() == row.tobytes()
        assert 0 <= row[0] <= 1 and 0 <= row[2] <= 1
        assert 1 <= row[1] <= (Category.UNRELATED if row[0] < 0.5 else Category.OTHER_INFORMATION)
        assert row[0] < 0.5 or row[1] != Category.SYMPATHY


def test_a_post_with_nothing_to_read_is_unrelated():
    labels = classify(["", "https://example.org/a"], ENGLISH)
    assert labels.situational.max() < 1e-6 and labels.urgency.max() < 1e-6
    assert set(labels.category) == {Category.UNRELATED}


@pytest.mark.parametrize("windows", [1, 2, 30])
def test_a_long_post_is_read_to_its_end(windows):
    chatter = "lovely dinner with my friends tonight " * (windows * WINDOW // 6)
    news = "Flood warning: 12 people killed, the bridge has collapsed and hundreds of homes are evacuated. " * 4
    assert (classify([chatter, chatter + news], ENGLISH).situational > 0.5).tolist() == [False, True]
    assert not np.allclose(*embed([chatter, chatter + news], ENGLISH))


def test_embeddings_have_unit_length_or_none():
    vectors = embed(["the bridge collapsed", "qzxvq 1234 !!", ""], ENGLISH)
    assert vectors.shape == (3, 64) and vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (ENGLISH, ["power outage downtown", "electricity cut in the city", "rail bridge collapsed"]),
        (CHINESE, ["航班取消", "飞机停飞", "房屋倒塌"]),
    ],
)
def test_embeddings_tell_subjects_apart_within_a_category(language, texts):
    post, paraphrase, other = embed(texts, language)
    assert post @ paraphrase > post @ other + 0.1


def test_unknown_words_fall_back_on_their_beginning_and_numbers_on_their_length():
    vocabulary = index_table(hash_words(["pray", "for", "救"]))
    rows, bounds, _ = read_rows(tokenize(["prayforus format 12", "救援 98"], ENGLISH), vocabulary)
    assert rows.tolist() == [FIRST_WORD, UNKNOWN_WORD, FIRST_NUMBER + 1, FIRST_WORD + 2, FIRST_NUMBER + 1]
    assert bounds.tolist() == [0, 3, 5]


def test_the_shipped_models_are_small_and_named_by_their_content():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 15e6
    assert re.fullmatch("zh-[0-9a-f]{10}", Classifier.shipped(CHINESE).name)
    assert Classifier.shipped(ENGLISH) is Classifier.shipped(ENGLISH)


@pytest.mark.slow
def test_serving_imports_no_framework():
    code = (
        "import sys; from crisiswire_engine.reader import Classifier;"
        "from crisiswire_engine.lang import ENGLISH;"
        "Classifier.shipped(ENGLISH); print({'tensorflow', 'keras', 'torch', 'sklearn'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
