"""Rows in the layout of each data set. The posts are fictional."""

import pytest

from crisiswire_engine.labels import Category
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.training.bundled import MODEL_LABELLED, fictional_examples, shipped_recipe
from crisiswire_engine.training.examples import Example
from crisiswire_engine.training.layouts import example_from


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({}, (None, None, None)),
        ({"situational": False, "category": "aid", "urgency": 0.3}, (False, Category.AID, 0.3)),
        ({"situational": "TRUE", "category": "CATEGORY_SYMPATHY"}, (True, Category.SYMPATHY, None)),
        ({"situational": 0, "category": None, "priority": "Critical"}, (False, None, 1)),
        ({"informativeness": "Related and informative", "information type": "Caution and advice"}, (True, 3, None)),
        ({"informativeness": "Related and informative", "information type": "Sympathy and support"}, (False, 5, None)),
        (
            {"informativeness": "Related - but not informative", "information type": "Affected individuals"},
            (False, 1, None),
        ),
        ({"informativeness": "Not related", "information type": "Not labeled"}, (False, Category.UNRELATED, None)),
        ({"label": "on-topic"}, (None, None, None)),
        ({"on_topic": False}, (False, Category.UNRELATED, None)),
        ({"choose_one_category": "injured_or_dead_people"}, (True, Category.AFFECTED_PEOPLE, None)),
        ({"label": "not_related_or_irrelevant"}, (False, Category.UNRELATED, None)),
        ({"class_label": "requests_or_urgent_needs"}, (True, Category.AID, 1)),
        ({"class_label": "dont_know_cant_judge"}, (None, None, None)),
        ({"type": "失踪人员、被困人员或被发现人员"}, (True, Category.AFFECTED_PEOPLE, None)),
        ({"type": "求救_招物"}, (True, Category.AID, 1)),
        ({"type": "帮助_住所"}, (True, Category.AID, 0)),
        ({"type": "其他"}, (None, None, 0)),
    ],
)
def test_labels_are_read(labels, expected):
    example = example_from({"tweet text": "Road shut", "tweet id": "'12'"} | labels, "flood")
    assert (example.situational, example.category, example.urgency) == expected
    assert (example.text, example.id, example.event) == ("Road shut", "12", "flood")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"body": "x"}, "no column of text"),
        ({"text": "x", "category": "weather"}, "unknown category 'weather'"),
        ({"text": "x", "situational": "maybe"}, "true or false"),
        ({"text": "x", "situational": "-1"}, "true or false"),
        ({"text": "x", "urgency": 3}, "unknown urgency"),
        ({"text": "x", "urgency": "nan"}, "unknown urgency"),
    ],
)
def test_a_label_is_never_guessed(row, message):
    with pytest.raises(ValueError, match=message):
        example_from(row, "flood")


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
def test_fictional_posts_cover_every_category_and_are_never_scored(language):
    examples = fictional_examples(language)
    assert {example.category for example in examples} == set(Category) - {Category.UNSPECIFIED}
    assert not any(example.scored for example in examples)


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
def test_the_shipped_recipe_keeps_a_models_labels_apart_from_peoples(language):
    rows = [line.split("\t") for line in (MODEL_LABELLED / f"{language.code}_by_id.tsv").read_text().splitlines()[2:]]
    known_id = max(rows, key=len)[0]

    def read(name):
        return [Example(name, name, False, Category.AID, id=known_id, time="2020-01-01")]

    recipe = shipped_recipe(language, read)
    (added,) = [example for example in recipe.examples if example.urgency is not None]
    assert (added.scored, added.situational, added.category) == (False, True, Category.AID)
    assert not any(example.situational for example in recipe.examples if example.scored)
    assert not any("trec" in example.text for example in [*recipe.examples, *recipe.carried])
