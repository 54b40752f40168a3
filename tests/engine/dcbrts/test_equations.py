"""Each equation of DCBRTS on a case small enough to work out by hand, or against a direct computation."""

import itertools
import math
import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.summarizers.lsa import LsaSummarizer

from crisiswire_engine.dcbrts.birch import SIZE_FLOOR, VACANT, Clusters, birch_size, closest_pair, linkage_size
from crisiswire_engine.dcbrts.evolution import choose_posts, crowding, objectives, pareto_ranks
from crisiswire_engine.dcbrts.ranking import anti_redundancy, by_textbook, by_turns, feature_scores
from crisiswire_engine.dcbrts.settings import BASELINES, PAPER, DcbrtsSettings
from crisiswire_engine.dcbrts.views import DIMENSIONS, SEMANTIC, TERMS, Points, distances, views_of
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.text.tokens import tokenize


def points(*posts):
    """Each post is ({dimension: weight}, semantic vector). A later one has a higher priority."""
    views = np.zeros((len(posts), SEMANTIC + 2), np.float32)
    for view, (terms, semantic) in zip(views, posts, strict=True):
        weights = np.array(list(terms.values()), float)
        view[: len(terms)], view[TERMS : TERMS + len(terms)] = list(terms), weights / np.linalg.norm(weights)
        view[SEMANTIC:] = np.array(semantic) / np.linalg.norm(semantic)
    order = np.arange(len(posts))
    return Points(views, np.ones(len(posts), np.float32), order.astype(np.float32), order, order.astype(np.uint64) + 1)


def clustered(given, **changes):
    settings = DcbrtsSettings(**changes)
    clusters = Clusters.empty(settings, 2)
    clusters.absorb(given, settings)
    return clusters


def members(clusters):
    return sorted(sorted(row[row != VACANT].tolist()) for row in clusters.seqs[clusters.sizes > 0])


def test_eq_1_is_mean_tfidf_and_mean_distance():
    between = np.array([[0, 0.2, 0.4], [0.2, 0, 0.9], [0.4, 0.9, 0]])
    scores = objectives(np.array([[1, 1, 1], [0, 1, 1]], bool), np.array([3.0, 6, 9]), between)
    assert scores == pytest.approx(np.array([[6, 0.5], [7.5, 0.9]]))


def test_pareto_ranks_and_crowding():
    scores = np.array([[0, 4], [1, 3], [4, 0], [1, 1], [0, 0]], float)
    ranks = pareto_ranks(scores)
    assert ranks.tolist() == [0, 0, 0, 1, 2]
    assert crowding(scores, ranks).tolist() == [math.inf, 4 / 4 + 4 / 4, math.inf, math.inf, math.inf]


def test_evolution_finds_the_solution_that_is_best_in_both_objectives():
    group = np.arange(24) % 4
    tfidf = np.where(np.arange(24) < 4, 10.0, 1.0)
    assert choose_posts(tfidf, (group[:, None] != group).astype(float), 4).tolist() == [0, 1, 2, 3]


def test_eq_2_is_the_root_mean_square_distance_between_posts():
    vectors = np.array([[1, 0], [0, 1], [0.6, 0.8]])
    # The squared distances are 2, 0.8 and 0.4.
    assert birch_size(3.0, 3.0, float(vectors.sum(0) @ vectors.sum(0))) == pytest.approx(math.sqrt(3.2 / 3))
    assert birch_size(1.0, 1.0, 1.0) == 0


def test_eq_3_averages_the_two_cosine_distances():
    given = points(({1: 3, 2: 4}, (1, 0)), ({2: 1}, (0, 1)))
    assert distances(given.views)[0, 1] == pytest.approx(((1 - 0.8) + (1 - 0)) / 2)


def test_eq_4_is_each_posts_mean_distance_within_its_cluster():
    between = np.array([[0, 0.2, 0.4, 1], [0.2, 0, 0.6, 1], [0.4, 0.6, 0, 1], [1, 1, 1, 0]])
    assert anti_redundancy(between, np.array([7, 7, 7, 9])) == pytest.approx([0.3, 0.4, 0.5, 1])


def test_eq_5_and_6_weigh_scaled_features():
    settings = DcbrtsSettings(alpha=0.1, beta=0.2, gamma=0.3, entity_weight=0.4)
    features = map(np.array, ([0.5, 0.25], [40.0, 10], [10.0, 20], [1.0, 4]))
    assert feature_scores(*features, settings) == pytest.approx([0.05 + 0.2 + 0.15 + 0.1, 0.1 + 0.05 + 0.3 + 0.4])


def test_eq_7_is_the_mean_distance_to_all_centres():
    centres = np.array([[2, 0], [0, 3], [3, 4], [0, 0]], float)
    assert linkage_size(centres @ centres.T, np.array([1.0, 1, 1, 0]), 0) == pytest.approx((0 + 1 + 0.4) / 3)


def test_clusters_take_turns_by_their_mean_score():
    assert by_turns(np.array([0.9, 0.1, 0.6, 0.7]), np.array([1, 1, 2, 2])) == [3, 0, 2, 1]


def test_the_syntactic_view_is_unit_tfidf():
    tokens = tokenize(["flood flood road"], ENGLISH)
    views, tfidf = views_of(tokens, np.array([1.5, 1.5, 4], np.float32), np.zeros((1, 2), np.float32))
    assert views[0, TERMS : TERMS + 2] == pytest.approx([0.6, 0.8])
    assert tfidf[0] == 7


@pytest.mark.parametrize(
    ("terms", "semantic", "joins"), [({1: 3, 2: 4}, (3, 4), True), ({2: 1}, (1, 0), False), ({1: 1}, (0, 1), False)]
)
def test_a_post_joins_only_within_the_bound_in_both_views(terms, semantic, joins):
    assert 0.4 < SIZE_FLOOR * 0.6 < 1
    assert members(clustered(points(({1: 1}, (1, 0)), (terms, semantic)))) == ([[0, 1]] if joins else [[0], [1]])


def test_the_nearest_clusters_merge_and_keep_the_older_id():
    given = points(({1: 1}, (1, 0)), ({1: 1}, (1, 0)), ({5: 1}, (-1, 0)), ({9: 1}, (1, 0)))
    clusters = clustered(given, clusters=2)
    assert members(clusters) == [[0, 1, 3], [2]]
    assert sorted(clusters.ids[clusters.sizes > 0]) == [0, 2]
    assert clusters.tally.tolist() == [1, 1]


def test_of_equally_near_clusters_the_emptier_merge():
    assert sorted(closest_pair(np.stack([np.eye(3)] * 2), np.array([40.0, 2, 3]), 40)) == [1, 2]


@pytest.mark.parametrize(("retention", "kept"), [("central", [0, 1]), ("echo", [1, 2])])
def test_a_full_cluster_keeps_the_central_or_the_highest_priority(retention, kept):
    given = points(({1: 1}, (1, 0)), ({1: 1}, (1, 0)), ({1: 1, 2: 1}, (1, 1)))
    assert members(clustered(given, cluster_posts=2, retention=retention)) == [kept]


@pytest.mark.parametrize("seed", range(3))
def test_running_products_equal_those_of_the_sums_through_merges_and_halvings(seed):
    chance = np.random.default_rng(seed)
    posts = [({int(term): 1 for term in chance.choice(30, 3, False)}, chance.normal(1, 1, 2)) for _ in range(3000)]
    clusters = clustered(points(*posts), clusters=3)
    assert clusters.tally[1] > 10
    assert clusters.sizes.sum() < 3000
    for side, sums in enumerate(np.split(clusters.sums.astype(float), [DIMENSIONS])):
        assert clusters.gram[side] == pytest.approx(sums.T @ sums, rel=1e-3, abs=1e-2)


@pytest.mark.parametrize("method", ["textrank", "lexrank", "lsa", "luhn"])
def test_textbook_rankings_order_every_post(method):
    posts = [["cat"], *(["flood", "river", *rest] for rest in itertools.combinations(["road", "town", "rain"], 2))]
    order = by_textbook(method, posts)
    assert sorted(order) == [0, 1, 2, 3]
    assert method == "lexrank" or order[-1] == 0


@pytest.mark.slow
def test_textbook_rankings_are_the_same_in_every_process():
    code = """if True:
        import random
        from crisiswire_engine.dcbrts.ranking import by_textbook
        chance = random.Random(0)
        posts = [[f"w{chance.randrange(300)}" for _ in range(6)] for _ in range(80)]
        print([by_textbook(method, posts) for method in ("textrank", "lexrank", "lsa", "luhn")])"""
    environments = [os.environ | {"PYTHONHASHSEED": seed} for seed in "12"]
    assert len({subprocess.check_output([sys.executable, "-c", code], env=each) for each in environments}) == 1


def test_lsa_ranks_as_sumy_does():
    posts = [text.split() for text in ("a b", "c c c d e f", "a g h i j", "k", "b b l m n o p q")]
    splitter = SimpleNamespace(to_words=str.split)
    document = ObjectDocumentModel([Paragraph([Sentence(" ".join(words), splitter) for words in posts])])
    order = by_textbook("lsa", posts)
    for count in range(1, len(posts)):
        best = [str(sentence).split() for sentence in LsaSummarizer()(document, count)]
        assert best == [posts[post] for post in sorted(order[:count])]


def test_the_papers_method_is_one_of_its_thirty_combinations():
    assert len(BASELINES) == 30
    assert BASELINES["moo+birch+features"] == PAPER
    assert (PAPER.initial_posts, PAPER.bound, PAPER.clusters, PAPER.cluster_posts) == (600, 0.6, 40, 40)
