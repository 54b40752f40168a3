"""The shipped readers, on fictional posts that they were not trained on."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.labels import COUNTS, Flag, Tag
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.reader import Classifier, Reader
from crisiswire_engine.reader.product import VALUE_BITS, packed, two_layers
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.bundled import MODEL_LABELLED
from crisiswire_engine.training.reader.marked import from_inline
from crisiswire_engine.training.reader.scores import f1_scores

both = pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])
FLOORS = {
    "call": 0.85,
    "call's address": 0.5,
    "count": 0.85,
    "current total": 0.8,
    "facility's state": 0.75,
    "place": 0.7,
    "worth a line": 0.85,
}


@cache
def unseen(language):
    lines = Path(__file__).with_name(f"unseen_{language.code}.txt").read_text(encoding="utf-8").splitlines()[1:]
    assert not set(lines) & set(
        (MODEL_LABELLED / f"{language.code}_spans_fictional.txt").read_text("utf-8").splitlines()
    )
    return [from_inline(line, "unseen").cleaned(language) for line in lines]


def study(texts, language):
    return Reader.shipped(language).study(tokenize(texts, language))


@both
def test_quality_holds(language):
    scores = f1_scores(Reader.shipped(language), unseen(language))
    assert {kind: scores[kind] for kind, floor in FLOORS.items() if scores[kind][0] < floor} == {}


@both
def test_the_gate_keeps_every_call_and_count_and_drops_small_talk(language):
    grave = [post.text for post in unseen(language) if post.answers[0] or any(s.tag in COUNTS for s in post.spans)]
    idle = {"en": ["What a lovely sunset", "Praying for you all"], "zh": ["今天的晚霞真好看", "为你们加油"]}[
        language.code
    ]
    tokens = tokenize(grave + idle, language)
    notable = Reader.shipped(language).notable(tokens, Classifier.shipped(language).classify(tokens))
    assert notable.tolist() == [True] * len(grave) + [False] * len(idle)


@pytest.mark.parametrize(
    ("language", "chatter", "toll", "call"),
    [
        (
            ENGLISH,
            "We had a quiet walk and talked. ",
            "The flood has killed 41 people.",
            "Help, we are trapped on the roof at 12 Elm Road, send a boat",
        ),
        (CHINESE, "今天和朋友散步聊天。", "洪水已造成41人死亡。", "救命，我们被困在榆树路12号楼顶，请派船来"),
    ],
    ids=["en", "zh"],
)
def test_a_long_post_is_read_to_its_end(language, chatter, toll, call):
    texts = [chatter * 150 + toll, chatter * 150 + call, chatter * 150]
    with_toll, with_call, idle = study(texts, language)
    assert [texts[0][span.start : span.end] for span in with_toll.spans if span.tag is Tag.DEAD] == ["41"]
    assert Flag.CALL | Flag.RESCUE in with_call.flags and not idle.flags


@both
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data())
def test_a_study_is_sound_and_the_same_in_any_batch(language, data):
    pieces = st.sampled_from([post.text for post in unseen(language)]) | st.text(max_size=4)
    texts = data.draw(st.lists(st.lists(pieces, max_size=3).map("".join), max_size=7))
    reader, tokens = Reader.shipped(language), tokenize(texts, language)
    studies, gates = reader.study(tokens), reader.gate(tokens)
    assert reader.study(tokens.take(np.arange(len(texts))[::-2])) == studies[::-2]
    for post, (text, found) in enumerate(zip(texts, studies, strict=True)):
        assert [found] == study([text], language) and gates[post] == reader.gate(tokenize([text], language))[0]
        assert 0 <= found.worth <= 2 and (Flag.CALL in found.flags) == (found.call >= 0.5)
        assert all(0 <= span.start < span.end <= len(tokens.cleaned_text(post)) for span in found.spans)


def test_whole_number_products_agree_with_numpy():
    random = np.random.default_rng(0)
    inputs, first, bias, second = (random.normal(size=shape) / 2 for shape in [(12, 64), (64, 32), 32, (32, 5)])
    logits = two_layers(
        (inputs * 2**VALUE_BITS).round().astype(np.int16), packed(first, bias), packed(second, bias[:5])
    )
    assert logits[:, :5] == pytest.approx(np.maximum(inputs @ first + bias, 0) @ second + bias[:5], abs=0.03)


@pytest.mark.parametrize("name", ["Gradgrind", "Telling", "Ostley"])
def test_a_name_that_is_paired_with_a_place_is_one(name):
    text = f"we r stuck nr {name} and Houston pls help"
    (study,) = Reader.shipped(ENGLISH).study(tokenize([text], ENGLISH))
    assert [text[span.start : span.end] for span in study.spans if span.tag == Tag.PLACE] == [name, "Houston"]
