"""The word co-occurrence graph and its communities. The paper leaves the graph's construction open, so it is ours."""

import random
import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Floats, Ints, indices, kernel
from crisiswire_engine.sketches.terms import SLOTS
from crisiswire_engine.tasa.sample import AUTHOR, ROW_WORDS, WEIGHT, WORDS, Sample, Slots
from crisiswire_engine.tasa.settings import TasaSettings

# igraph has one source of random numbers for the whole process.
_igraph_lock = threading.Lock()

Nodes = NDArray[np.int16]


class WordGraph(NamedTuple):
    slots: Ints
    """The word at each node."""
    posts: Floats
    """How many posts have each node's word."""
    weights: Floats
    """Eq. 3.2 for each node."""
    nodes: Nodes
    """For each row of the sample, the nodes of its words, then -1."""
    links: Ints
    strengths: Floats


def build_graph(sample: Sample, settings: TasaSettings) -> WordGraph:
    weights, counts = sample.measure(WEIGHT).copy(), sample.fact(WORDS).copy()
    votes = _votes(sample.words, counts)
    used = np.flatnonzero(votes > 0)
    if len(used) > settings.graph_words:
        used = used[votes[used] >= np.partition(votes[used], -settings.graph_words)[-settings.graph_words]]
    slots = used[np.argsort(-votes[used], kind="stable")[: settings.graph_words]]
    node_of = np.full(SLOTS, -1, np.int16)
    node_of[slots] = np.arange(len(slots))
    users = np.unique(sample.fact(AUTHOR), return_inverse=True)[1] + 1
    by_author = np.argsort(users.astype(np.uint16), kind="stable")
    nodes, shares_of_words = _find_nodes(sample.words, sample.uses, counts, weights, node_of, len(slots))
    word_weights = shares_of_words * _shares_of_users(nodes, weights, by_author, users, len(slots))
    together = _count_pairs(nodes, weights, len(slots))
    links, strengths = _strongest_links(together, float(weights.sum()), settings.graph_links)
    return WordGraph(slots, together.diagonal().copy(), word_weights, nodes, links, strengths)


def find_communities(graph: WordGraph, resolution: float) -> Ints:
    """Leiden's community for each node."""
    import igraph

    network = igraph.Graph(len(graph.slots), graph.links.tolist())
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
def _find_nodes(
    words: Slots, uses: Bytes, counts: Ints, weights: Floats, node_of: Nodes, size: int
) -> tuple[Nodes, Floats]:
    """Each row's nodes, and the first factor of Eq. 3.2: a word's share of all words."""
    nodes, word_uses = np.full((len(counts), ROW_WORDS + 1), -1, np.int16), np.zeros(size + 1, np.float32)
    for row in range(len(counts)):
        found = 0
        for place in indices(0, counts[row]):
            node = nodes[row, found] = node_of[np.uint32(words[row, place])]
            word_uses[node] += weights[row] * np.float32(uses[row, place])
            found += node >= 0
    total = np.float32(0)
    for each in word_uses:
        total += each
    return nodes, word_uses[:size] / total


@kernel
def _shares_of_users(nodes: Nodes, weights: Floats, by_author: Ints, users: Ints, size: int) -> Floats:
    """The second factor of Eq. 3.2: the share of all users who used a word."""
    word_users, last_user = np.zeros(size, np.float32), np.zeros(size, np.int64)
    all_users, previous = 0.0, 0
    for row in by_author:
        all_users += weights[row] if users[row] != previous else 0.0
        previous, place = users[row], 0
        while nodes[row, place] >= 0:
            node = nodes[row, place]
            if last_user[node] != previous:
                last_user[node] = previous
                word_users[node] += weights[row]
            place += 1
    return word_users / np.float32(all_users)


@kernel
def _count_pairs(nodes: Nodes, weights: Floats, size: int) -> Floats:
    """How many posts have each two words. Only half is filled at first, so that it stays in the cache."""
    together = np.zeros((size, size), np.float32)
    for row in range(len(nodes)):
        found, weight = 0, weights[row]
        while nodes[row, found] >= 0:
            one = np.uint16(nodes[row, found])
            found += 1
            for place in indices(0, found):
                other = np.uint16(nodes[row, place])
                together[min(one, other), max(one, other)] += weight
    for node in range(size):
        for earlier in range(node):
            together[node, earlier] = together[earlier, node]
    return together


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
