"""The word co-occurrence graph and its communities. The paper leaves the graph's construction open, so it is ours."""

import random
import threading
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Bytes, Floats, Ints, indices, kernel
from crisiswire_engine.ordering import grouped, highest_first
from crisiswire_engine.tasa.sample import AUTHOR, ROW_WORDS, WEIGHT, WORDS, Sample, Slots
from crisiswire_engine.tasa.settings import TasaSettings
from crisiswire_engine.terms import SLOTS

# igraph has one source of random numbers for the whole process.
_igraph_lock = threading.Lock()


class WordGraph(NamedTuple):
    slots: Ints
    """The word at each node."""
    posts: Floats
    """How many posts have each node's word."""
    weights: Floats
    """Eq. 3.2 for each node."""
    nodes: Slots
    """For each row of the sample, the nodes of its words, then -1."""
    links: Ints
    strengths: Floats


def build_graph(sample: Sample, settings: TasaSettings) -> WordGraph:
    weights, counts = sample.measure(WEIGHT).copy(), sample.fact(WORDS).copy()
    votes = _votes(sample.words, counts)
    used = np.flatnonzero(votes > 0)
    slots = used[highest_first(votes[used])[: settings.graph_words]]
    node_of = np.full(SLOTS, -1, np.int32)
    node_of[slots] = np.arange(len(slots))
    authors = sample.fact(AUTHOR)
    by_author = grouped(authors)
    first_of_author = np.diff(authors[by_author], prepend=~authors[by_author[:1]]) != 0
    users = np.empty(sample.size, np.int64)
    users[by_author] = np.cumsum(first_of_author)
    nodes, together, word_weights = _count(
        sample.words, sample.uses, counts, weights, by_author, users, node_of, len(slots)
    )
    links, strengths = _strongest_links(together, float(weights.sum()), settings.graph_links)
    return WordGraph(slots, together.diagonal().copy(), word_weights, nodes, links, strengths)


def find_communities(graph: WordGraph, resolution: float) -> Ints:
    """Leiden's community for each node."""
    import igraph

    network = igraph.Graph(len(graph.slots), graph.links)
    with _igraph_lock:
        igraph.set_random_number_generator(random.Random(0))
        try:
            found = network.community_leiden("modularity", graph.strengths.tolist(), resolution, n_iterations=2)
        finally:
            igraph.set_random_number_generator(random)
    return np.array(found.membership, np.int64)


@kernel
def _votes(words: Slots, counts: Ints) -> Floats:
    """A long post has less of a vote for each of its words, so that a few long ones do not fill the graph."""
    votes = np.zeros(SLOTS, np.float32)
    for row in range(len(counts)):
        share = np.float32(1 / np.sqrt(counts[row] + 10))
        for place in range(counts[row]):
            votes[words[row, place]] += share
    return votes


@kernel
def _count(
    words: Slots, uses: Bytes, counts: Ints, weights: Floats, by_author: Ints, users: Ints, node_of: Slots, size: int
) -> tuple[Slots, Floats, Floats]:
    """Co-occurrence, and Eq. 3.2: a word's share of all words, times the share of all users who used it."""
    nodes, together = np.full((len(counts), ROW_WORDS + 1), -1, np.int32), np.zeros((size, size), np.float32)
    word_uses, word_users, last_user = np.zeros(size, np.float32), np.zeros(size, np.float32), np.zeros(size, np.int64)
    all_uses = all_users = 0.0
    previous = 0
    for row in by_author:
        weight, found = weights[row], 0
        all_users += weight if users[row] != previous else 0.0
        previous = users[row]
        for place in range(counts[row]):
            all_uses += weight * uses[row, place]
            node = node_of[words[row, place]]
            if node < 0:
                continue
            word_uses[node] += weight * uses[row, place]
            if last_user[node] != previous:
                last_user[node] = previous
                word_users[node] += weight
            nodes[row, found] = node
            found += 1
        met = nodes[row].view(np.uint32)
        for one in range(found):
            for other in indices(0, one + 1):
                together[met[one], met[other]] += weight
    for node in range(size):
        word_uses[node] = word_uses[node] / all_uses * word_users[node] / all_users
        for other in range(node):
            together[node, other] = together[other, node] = together[node, other] + together[other, node]
    return nodes, together, word_uses


@kernel
def _strongest_links(together: Floats, posts: float, most: int) -> tuple[Ints, Floats]:
    """A link's strength is how much more often two words meet than chance would have it, damped for common words."""
    size = len(together)
    links, strengths = np.zeros((size * most, 2), np.int64), np.zeros(size * most, np.float32)
    shares, damping = np.empty(size, np.float32), np.empty(size, np.float32)
    for node in range(size):
        shares[node], damping[node] = together[node, node] / (posts + 1), (together[node, node] + 1e-9) ** -0.25
    count = 0
    for node in range(size):
        weakest = count
        for other in range(size):
            surplus = together[node, other] - together[node, node] * shares[other]
            strength = surplus * damping[node] * damping[other]
            if strength > strengths[weakest] and other != node:
                links[weakest, 0], links[weakest, 1], strengths[weakest] = node, other, strength
                for link in range(count + most - 1, count - 1, -1):
                    if strengths[link] <= strengths[weakest]:
                        weakest = link
        for _ in range(most):
            if count < len(strengths) and strengths[count] > 0:
                count += 1
    return links[:count], strengths[:count]
