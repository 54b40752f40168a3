"""The two summarizers that stand beside every comparison: random posts, and one in the style of COWTS."""

from collections.abc import Iterable, Sequence
from itertools import batched

import numpy as np

from crisiswire_engine.archive import read_docs
from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget, Line
from crisiswire_engine.posts import Doc, StoredPost
from crisiswire_engine.selection import Cover, Draft, count_words

DRAWN_AT_ONCE = 32
FEWEST_SITUATIONAL = 0.1
"""Under this share of situational posts the event is no disaster, and COWTS is given all of them."""
SHORTLIST = 200
MOST_NODES = 50
GAP = 0.01


def random_posts(posts: Sequence[StoredPost], budget: Budget, models: Models, seed: int) -> list[str]:
    order = np.random.default_rng(seed).permutation([post.seq for post in posts if post.language])
    draft = Draft(budget)
    for drawn in batched(order.tolist(), DRAWN_AT_ONCE, strict=False):
        docs = read_docs((posts[seq] for seq in drawn), models)
        taken = sum(draft.offer(Line(_shown(doc), doc, False, "", ())) for doc in docs)
        if draft.full or (draft.lines and not taken):
            break
    return [line.text for line in draft.lines]


def cowts(posts: Sequence[StoredPost], budget: Budget, models: Models) -> list[str]:
    """COWTS (Rudra et al. 2015): the situational posts that cover the most content words, by weight, within the budget.

    Content words are all but stop words, where COWTS has a tagger find nouns, verbs and numerals. The integer program
    is given only the posts that a greedy cover takes first, which bounds its size.
    """
    situational = [post for post in posts if post.situational >= SITUATIONAL_THRESHOLD]
    chosen = situational if len(situational) >= FEWEST_SITUATIONAL * len(posts) else posts
    docs = read_docs(reversed({post.fingerprint: post for post in reversed(chosen)}.values()), models)
    terms = [np.unique(doc.terms) for doc in docs]
    if not any(map(len, terms)):
        return []
    _, numbers, uses = np.unique(np.concatenate(terms), return_inverse=True, return_counts=True)
    words = np.split(numbers, np.cumsum(list(map(len, terms)))[:-1])
    weights = ((1 + np.log(uses)) * np.log(1 + len(docs) / uses)).astype(np.float32)
    costs = np.array([len(each) + 1 if budget.words else 1 for each in words])
    most = max(SHORTLIST, 2 * (budget.items or budget.words // 10))
    shortlist = list(_greedy(words, weights, costs, most))
    lines = [_shown(docs[index]) for index in shortlist]
    best = best_cover([words[index] for index in shortlist], weights, list(map(count_words, lines)), budget)
    return [lines[index] for index in best]


def best_cover(words: list[Ints], weights: Floats, lengths: list[int], budget: Budget) -> list[int]:
    """The posts whose distinct words weigh most, to within GAP. `words` index `weights`.

    The search is limited by nodes and never by time, so it ends alike on every run.
    """
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    used, rows = np.unique(np.concatenate(words), return_inverse=True)
    posts, columns = len(words), np.repeat(np.arange(len(words)), list(map(len, words)))
    has_word = sparse.coo_array((np.ones(len(rows)), (rows, columns)), (len(used), posts))
    is_post = np.arange(posts + len(used)) < posts
    constraints = [
        LinearConstraint(sparse.hstack([has_word, -sparse.eye_array(len(used))]), lb=0),
        LinearConstraint(is_post, ub=budget.items or np.inf),
        LinearConstraint(np.pad(lengths, (0, len(used))), ub=budget.words or np.inf),
    ]
    # As in COWTS, each post is worth 1 beside its words.
    worth = np.concatenate([np.ones(posts), weights[used]])
    options = {"node_limit": MOST_NODES, "mip_rel_gap": GAP}
    result = milp(-worth, integrality=is_post, bounds=Bounds(0, 1), constraints=constraints, options=options)
    if result.x is None:
        raise ValueError(f"the COWTS-style summarizer found no summary: {result.message}")
    return np.flatnonzero(result.x[:posts] > 0.5).tolist()


def _greedy(words: list[Ints], weights: Floats, costs: Ints, most: int) -> Iterable[int]:
    cover, untaken = Cover(words, weights, decay=0.5), np.ones(len(words))
    for _ in range(most):
        gains = cover.gains() / costs * untaken
        if gains[best := int(gains.argmax())] <= 0:
            return
        cover.take(best)
        untaken[best] = 0
        yield best


def _shown(source: Doc) -> str:
    return source.language.tidy(source.cleaned)
