"""Folds, the vote and the lessons. Every post is fictional."""

import numpy as np
import pytest

from crisiswire_engine.labels import Category
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.reader.weights import OUTPUTS, SITUATIONAL, URGENCY
from crisiswire_engine.training.batches import batches_by_length
from crisiswire_engine.training.corpus import NEVER_LEFT_OUT, Corpus, assign_folds, split_lone_event
from crisiswire_engine.training.examples import Example
from crisiswire_engine.training.lessons import MOST_REPEATS, prepare_lessons
from crisiswire_engine.training.settings import DEFAULT, Settings
from crisiswire_engine.training.voting import vote

TOWNS = "Ash Birch Cedar Elm Fir Hazel Larch Maple Oak Pine".split()
FACTS = [Example(f"{n} dead in {town}", "a", True, Category.AFFECTED_PEOPLE) for n, town in enumerate(TOWNS)]
FEELINGS = [Example(f"I pray for you {town}!", "a", False, Category.SYMPATHY) for town in TOWNS]


def lessons_from(examples, settings=DEFAULT):
    corpus = Corpus.from_examples(examples, ENGLISH)
    answers = np.full((len(corpus.texts), OUTPUTS), np.nan, np.float32)
    return prepare_lessons(corpus, np.arange(len(corpus.texts)), answers, settings)


def test_nothing_of_an_event_left_out_is_learnt_from():
    examples = [
        Example("The dam has burst. Leave town now.", "out", True),
        Example("RT @ann: the dam has BURST! leave town now", "in", True),
        Example("Leave town now", "in", True),
        Example("Roads are shut", "in"),
        Example("roads are shut!", "in", True),
        Example("https://example.org", "in", False),
    ]
    corpus = Corpus.from_examples(examples, ENGLISH)
    assert len(corpus.texts) == len(examples) + 4
    assert corpus.entries_without(np.arange(6) == 0).tolist() == [4]


def test_events_stay_whole_and_those_that_the_tests_share_go_together():
    sizes = {"a": 4, "b": 3, "c": 2, "d": 1}
    examples = [Example("x", event, True, id=f"{event}{n}") for event, size in sizes.items() for n in range(size)]
    examples.append(Example("x", "unlabelled"))
    assert assign_folds(examples, [], 4).tolist() == [0] * 4 + [1] * 3 + [2] * 2 + [3, NEVER_LEFT_OUT]
    tests = [Example("x", "t", id="b0"), Example("x", "t", id="d0"), Example("another post", "t", id="a0")]
    assert assign_folds(examples, tests, 3).tolist() == [1] * 4 + [0] * 3 + [2] * 2 + [0, NEVER_LEFT_OUT]


def test_a_lone_event_is_cut_into_parts_with_copies_together():
    parts = split_lone_event([*FACTS, *FACTS], ENGLISH, 2)
    assert parts[:10] == parts[10:]
    assert {example.event for example in parts} == {"a (part 1)", "a (part 2)"}


def test_the_vote_drops_the_sentiment_of_a_situational_post():
    mixed = Example("40 dead in the valley. I pray for you all!", "a", True)
    corpus = Corpus.from_examples([*FACTS, *FEELINGS, mixed], ENGLISH)
    kept, labels = vote(corpus, np.arange(len(corpus.texts)))
    assert [corpus.texts[entry] for entry in kept[20:]] == ["40 dead in the valley."]
    assert labels[:, SITUATIONAL].tolist() == [1] * 10 + [0] * 10 + [1]


def test_a_fact_joined_to_a_sentiment_has_the_facts_labels():
    tolls = [Example(f"{number} dead", "a", True, Category.AFFECTED_PEOPLE) for number in range(50)]
    mentions = [Example(f"flood photo {number}", "a", True, Category.OTHER_INFORMATION) for number in range(50)]
    given = [*tolls, *mentions, *FEELINGS]
    lessons = lessons_from(given)
    mixed = lessons.texts[len(given) :]
    assert mixed and all("dead" in text and "pray" in text for text in mixed)
    assert (lessons.targets[len(given) :, [SITUATIONAL, Category.AFFECTED_PEOPLE]] == 1).all()


def test_a_rare_call_for_rescue_is_taught_more_than_once():
    news = [Example(f"road {number} closed", "a", True, Category.INFRASTRUCTURE) for number in range(999)]
    lessons = lessons_from([Example("we are trapped", "a", True, Category.AFFECTED_PEOPLE, urgency=1), *news])
    calls = [lesson for lesson, text in enumerate(lessons.texts) if text == "we are trapped"]
    assert lessons.targets[calls, URGENCY].tolist() == [1] * (1 + 5 + MOST_REPEATS)


def test_urgency_is_estimated_only_where_it_has_no_label():
    examples = [
        Example("family trapped upstairs", "a", True, Category.AFFECTED_PEOPLE),
        Example("family trapped, since freed", "a", True, Category.AFFECTED_PEOPLE, urgency=0.1),
        Example("trapped in a meeting", "a", False, Category.UNRELATED),
    ]
    assert lessons_from(examples).targets[:, URGENCY] == pytest.approx([1 - 0.65 * 0.4, 0.1, 0])


def test_files_without_categories_borrow_the_shipped_models():
    examples = [Example("Our prayers are with you", "a", True), Example("9 killed in the crash", "a", False)]
    targets = lessons_from(examples, Settings(extras=False)).targets
    assert targets[:, SITUATIONAL].tolist() == [1, 0]
    assert targets[0, Category.SYMPATHY] > 0.5 and targets[1, Category.AFFECTED_PEOPLE] > 0.5


def test_batches_hold_every_post_once():
    batches = batches_by_length(np.arange(1003) % 7, 10, np.random.default_rng(0))
    assert len(batches) == 101
    assert sorted(np.concatenate(batches)) == list(range(1003))
