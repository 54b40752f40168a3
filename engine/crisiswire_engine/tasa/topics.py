"""Topics: the communities of the word graph, and the posts of each."""

from dataclasses import dataclass

import numpy as np

from crisiswire_engine.kernel import Floats, Ints, kernel
from crisiswire_engine.state import State
from crisiswire_engine.tasa.events import Events, group_events
from crisiswire_engine.tasa.graph import Nodes, WordGraph, find_communities
from crisiswire_engine.tasa.sample import LIKENESS, WEIGHT, Sample
from crisiswire_engine.tasa.settings import TasaSettings

REFINEMENTS = 2
SMOOTHING_WORDS, SMOOTHING_SHARE = 200, 0.05
INHERITED_SHARE = 0.25


@dataclass(frozen=True)
class Topics:
    """The most prominent comes first. The last is no community: it has the posts with no word in the graph."""

    of_node: Ints
    """A word whose community was left with no post goes with most of its own posts."""
    of_row: Ints
    posts: Floats
    prominence: Floats
    """The number of posts, near-copies counting once, times the squared share that have the commonest word.
    Words such as "hope" and "place" form communities too, but their posts have little in common."""
    profiles: Floats
    """For each topic and node, the share of the topic's posts that have the word."""
    words: list[dict[int, float]]
    """The slots of each topic's topic words, with their weights by Eq. 3.2, heaviest first."""
    events: Events

    def __len__(self) -> int:
        return len(self.posts)


def find_topics(sample: Sample, graph: WordGraph, settings: TasaSettings) -> Topics:
    # A high resolution would cut the few cliques of a young stream into single words.
    resolution = min(settings.resolution, 1 + (settings.resolution - 1) * len(graph.slots) / settings.graph_words)
    communities = find_communities(graph, resolution)
    of_row, holders, posts = _place_posts(graph, communities, sample.measure(WEIGHT).copy())
    _, alike, copies = np.unique(sample.fact(LIKENESS), return_inverse=True, return_counts=True)
    voices = np.bincount(of_row, sample.measure(WEIGHT) / copies[alike], len(posts))
    profiles = holders / np.maximum(posts, np.float32(1e-30))[:, None]
    prominence = (voices * profiles.max(axis=1, initial=0) ** 2).astype(np.float32)
    loose = len(posts) - 1
    order = np.append(np.argsort(-prominence, kind="stable")[: np.count_nonzero(prominence)], loose)
    rank = np.full(len(posts), len(order) - 1)
    rank[order] = np.arange(len(order))
    of_node = rank[np.where(posts[communities] > 0, communities, holders.argmax(axis=0))]
    words: list[dict[int, float]] = [{} for _ in order]
    heaviest = np.argsort(-graph.weights, kind="stable")
    for topic, slot, weight in zip(*(c[heaviest].tolist() for c in (of_node, graph.slots, graph.weights)), strict=True):
        if len(words[topic]) < settings.topic_words and topic < len(order) - 1:
            words[topic][slot] = weight
    profiles, prominence = profiles[order], prominence[order]
    events = group_events(profiles, prominence, graph.slots)
    return Topics(of_node, rank[of_row], posts[order], prominence, profiles, words, events)


def _place_posts(graph: WordGraph, communities: Ints, weights: Floats) -> tuple[Ints, Floats, Floats]:
    """Each post goes to the community that has most of its words, then to the one that naive Bayes finds likeliest.

    A word is in one community only, so without the second step a province's name would pull the posts about two
    events in that province into one topic.
    """
    count = int(communities.max(initial=-1)) + 1
    pulls = np.zeros((len(communities), count), np.float32)
    pulls[np.arange(len(communities)), communities] = np.sqrt(graph.posts)
    of_row, holders, posts = _assign(graph.nodes, weights, pulls, np.zeros(count, np.float32))
    background = graph.posts * np.float32(min(SMOOTHING_WORDS / max(float(graph.posts.sum()), 1), SMOOTHING_SHARE))
    for _ in range(REFINEMENTS):
        smoothed = holders[:count] + background
        pulls = np.ascontiguousarray(np.log(smoothed / smoothed.sum(axis=1, keepdims=True)).T)
        priors = np.log(posts[:count] + np.float32(1e-30))
        of_row, holders, posts = _assign(graph.nodes, weights, pulls, priors)
    return of_row, holders, posts


@kernel
def _assign(nodes: Nodes, weights: Floats, pulls: Floats, priors: Floats) -> tuple[Ints, Floats, Floats]:
    count = len(priors)
    of_row, scores = np.empty(len(nodes), np.int64), np.empty(count, np.float32)
    holders, posts = np.zeros((count + 1, len(pulls)), np.float32), np.zeros(count + 1, np.float32)
    for row in range(len(nodes)):
        for topic in range(count):
            scores[topic] = priors[topic]
        found = 0
        while nodes[row, found] >= 0:
            pull = pulls[nodes[row, found]]
            for topic in range(count):
                scores[topic] += pull[topic]
            found += 1
        best, highest = count, -np.inf
        for topic in range(count if found else 0):
            if scores[topic] > highest:
                best, highest = topic, scores[topic]
        of_row[row] = best
        posts[best] += weights[row]
        for place in range(found):
            holders[best, nodes[row, place]] += weights[row]
    return of_row, holders, posts


class TopicNames:
    """Gives a topic the id of the earlier topic whose words it has, so that ids last as the stream grows."""

    def __init__(self) -> None:
        self._slots: Ints = np.empty(0, np.int64)
        self._ids: Ints = np.empty(0, np.int64)

    def ids(self, graph: WordGraph, topics: Topics) -> Ints:
        """A new topic is named for its heaviest word, and the posts of no topic have the id 0."""
        _, then, now = np.intersect1d(self._slots, graph.slots, assume_unique=True, return_indices=True)
        earlier, columns = np.unique(self._ids[then], return_inverse=True)
        shared = np.zeros((len(topics), len(earlier)))
        np.add.at(shared, (topics.of_node[now], columns), graph.weights[now])
        shared[shared < INHERITED_SHARE * np.bincount(topics.of_node, graph.weights, len(topics))[:, None]] = 0
        ids, taken = np.zeros(len(topics), np.int64), {0}
        for topic, column in sorted(np.argwhere(shared[:-1]).tolist(), key=lambda pair: -shared[*pair]):
            if not ids[topic] and earlier[column] not in taken:
                ids[topic] = earlier[column]
                taken.add(int(earlier[column]))
        taken.update(earlier.tolist())
        for topic in np.flatnonzero(ids[:-1] == 0).tolist():
            name = next(iter(topics.words[topic]))
            while name in taken:
                name += 1
            ids[topic] = name
            taken.add(name)
        return ids

    def remember(self, graph: WordGraph, topics: Topics) -> None:
        self._slots, self._ids = graph.slots, self.ids(graph, topics)[topics.of_node]

    def state(self) -> State:
        return {"slots": self._slots, "ids": self._ids}

    def restore(self, state: State) -> None:
        self._slots, self._ids = state["slots"].copy(), state["ids"].copy()
