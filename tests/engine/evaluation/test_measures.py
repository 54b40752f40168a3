"""The parts of an evaluation that need no stream."""

from dataclasses import astuple
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.dcbrts.views import DIMENSIONS, SEMANTIC, TERMS
from crisiswire_engine.evaluation.briefings import Fact, Officer
from crisiswire_engine.evaluation.classification import LabelScores, mean_of, score_labels
from crisiswire_engine.evaluation.clustering import compactness
from crisiswire_engine.evaluation.comparison import budget_like
from crisiswire_engine.evaluation.systems import PAPER_SWEEPS, Sweep, ablations
from crisiswire_engine.evaluation.yardsticks import GAP, best_cover
from crisiswire_engine.labels import Category, Labels
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.settings import PRESETS, resolve
from crisiswire_engine.training.examples import Example, targets_of


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sets(st.integers(0, 7), min_size=1), st.integers(1, 9)), min_size=1, max_size=7),
    st.sampled_from([Budget(items=2), Budget(words=10), Budget(2, 8)]),
)
def test_cowts_finds_what_trying_every_subset_finds(posts, budget):
    weights = np.arange(1, 9, dtype=np.float32)

    def worth(chosen):
        if len(chosen) > (budget.items or 99) or sum(posts[i][1] for i in chosen) > (budget.words or 99):
            return -1
        return len(chosen) + sum(weights[word] for word in {word for i in chosen for word in posts[i][0]})

    best = max(worth(np.flatnonzero(subset)) for subset in product((0, 1), repeat=len(posts)))
    chosen = best_cover([np.array(sorted(words)) for words, _ in posts], weights, [size for _, size in posts], budget)
    assert worth(chosen) == pytest.approx(best, rel=GAP)


def test_lines_by_hand():
    facts = [Fact(2, [1, 2], overtaken_at=4), Fact(2, [2, 3, 4]), Fact(1, [4, 5]), Fact(2, [9])]
    early, late = Officer(facts, 3), Officer(facts, 5)
    assert list(map(early.read, [2, 1, 3])) == [("useful", 2), ("repeated", 0), ("repeated", 0)]
    assert list(map(late.read, [2, 3, 4, 6])) == [("stale", 0), ("useful", 2), ("useful", 1), ("noise", 0)]
    assert [Officer(facts, upto).best_gain() for upto in (0, 3, 5, 9)] == [0, 4, 3, 5]


def test_the_best_choice_has_twenty_lines_and_major_facts_first():
    facts = [Fact(1 if wording < 30 else 2, [wording]) for wording in range(35)]
    assert Officer(facts, 99).best_gain() == 5 * 2 + 15


def test_compactness_by_hand():
    # Posts 0 and 1 share a cluster and a meaning, but no word. Post 2 is alone.
    views, sums = np.zeros((3, SEMANTIC + 2), np.float32), np.zeros((DIMENSIONS + 2, 3), np.float32)
    views[:, 0], views[:, TERMS], views[:, SEMANTIC:] = [5, 6, 7], 1, [[1, 0], [1, 0], [0, 1]]
    sums[[5, 6, DIMENSIONS], 0], sums[[7, DIMENSIONS + 1], 2] = [1, 1, 2], 1
    assert compactness(views, np.array([0, 0, 2]), sums) == pytest.approx((2 * (1 - 0.5**0.5) / 2, 0), abs=1e-6)


def test_label_scores_by_hand():
    aid, sympathy = Category.AID, Category.SYMPATHY
    gold = [(True, aid), (True, aid), (True, aid), (False, sympathy), (False, Category.UNRELATED), (None, None)]
    given = Labels(np.float32([0.9, 0.9, 0.1, 0.1, 0.1, 0.9]), np.uint8([aid, aid, *[sympathy] * 4]), np.zeros(6))
    scores = score_labels("flood", targets_of([Example("", "flood", *labels) for labels in gold]), given)
    assert astuple(scores)[1:] == pytest.approx((6, 4 / 5, 4 / 5, 3 / 5, 3 / 4, (4 / 5 + 2 / 3) / 2, None))


def test_the_mean_counts_each_event_once_and_passes_over_missing_figures():
    events = [LabelScores("a", 100, 1.0, 0.5, *[None] * 4), LabelScores("b", 2, 0.5, *[None] * 5)]
    assert mean_of(events) == LabelScores("mean", 102, 0.75, 0.5, *[None] * 4)


def test_the_budget_is_the_references_mean_length_without_markup():
    references = [["RT @desk: a b c", "d http://example.org"], ["a", "b", "c", "d e f g"]]
    assert budget_like(references, "en") == Budget(words=5)
    assert budget_like(references, "zh") == Budget(items=3)


def test_table_16_has_every_set_of_features_and_the_published_one_among_them():
    rows = ablations("en")
    assert len(set(rows.values())) == 15
    assert rows["paper, by TF-IDF + entities"] == PRESETS["paper"]


@pytest.mark.parametrize("name", PAPER_SWEEPS)
def test_the_papers_sweeps_pass_through_its_settings(name):
    assert PRESETS["paper"] in Sweep.parse(name, None, {}).systems.values()
    assert all(each.dcbrts.ranking == "coverage" for each in Sweep.parse(name, "default", {}).systems.values())


def test_a_sweep_keeps_other_changes():
    changes = {"tasa.topic_words": "4"}
    swept = Sweep.parse("tasa.reorder=true, false", None, changes).systems
    assert swept == {value: resolve("default", changes | {"tasa.reorder": value}) for value in ("true", "false")}
