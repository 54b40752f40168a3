"""The posts of a training run, and how their events are left out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.fragments import sentences
from crisiswire_engine.reader.weights import SITUATIONAL
from crisiswire_engine.text.tokens import Tokens, tokenize
from crisiswire_engine.training.examples import Example, targets_of

NEVER_LEFT_OUT = -1
MIN_FRAGMENT_TOKENS, MAX_FRAGMENTS = 3, 6
MIN_PLAIN_WORDS = 4
_MENTION, _HASHTAG = re.compile(r"\W?@\w{1,16}\W?"), re.compile(r"#\w+[.…]*")


@dataclass(frozen=True)
class Corpus:
    """Entries are the examples in order, and then the sentences of those that have several."""

    language: Language
    examples: Sequence[Example]
    tokens: Tokens
    texts: list[str]
    """Cleaned and folded."""
    parents: Ints
    """For each entry, the example that it is or is part of."""
    labels: Floats
    """For each example."""

    @classmethod
    def from_examples(cls, examples: Sequence[Example], language: Language) -> Corpus:
        texts, parents = [example.text for example in examples], list(range(len(examples)))
        for parent, example in enumerate(examples):
            if len(pieces := sentences(language.clean(example.text).strip(), language)[:MAX_FRAGMENTS]) > 1:
                texts += pieces
                parents += [parent] * len(pieces)
        tokens = tokenize(texts, language)
        kept = np.diff(tokens.spans)[:, 0] >= MIN_FRAGMENT_TOKENS
        kept[: len(examples)] = True
        tokens = tokens.take(np.flatnonzero(kept))
        folded = [" ".join(tokens.folded_text(entry).split()) for entry in range(len(tokens))]
        return cls(language, examples, tokens, folded, np.array(parents, np.int64)[kept], targets_of(examples))

    def entries_without(self, left_out: Mask, *, copies_too: bool = True) -> Ints:
        """What may be learnt from when these examples are left out: the best-labelled copy of each other text."""
        prints, barred = self.tokens.fingerprints, left_out[self.parents]
        if copies_too:
            barred = np.isin(prints, prints[barred])
        allowed = np.flatnonzero(~barred & ~barred[self.parents] & (self.tokens.letters.sum(axis=1) > 0))
        best_labelled_first = allowed[np.argsort(np.isnan(self.targets(allowed)).sum(axis=1), kind="stable")]
        _, firsts = np.unique(prints[best_labelled_first], return_index=True)
        return np.sort(best_labelled_first[firsts])

    def plain_text(self, entry: int) -> str:
        """Without mentions or closing hashtags, which give the event away and say little of the post itself."""
        words = [word for word in self.texts[entry].split() if not _MENTION.fullmatch(word)]
        while len(words) > MIN_PLAIN_WORDS and _HASHTAG.fullmatch(words[-1]):
            words.pop()
        return " ".join(" ".join(words).replace("#", " ").split()).strip(" .,:;|-…")

    def is_post(self, entries: Ints) -> Mask:
        return entries < len(self.examples)

    def targets(self, entries: Ints) -> Floats:
        """A fragment has no label of its own."""
        return np.where(self.is_post(entries)[:, None], self.labels[self.parents[entries]], np.float32(np.nan))


def split_lone_event(examples: Sequence[Example], language: Language, parts: int) -> list[Example]:
    """With one labelled event there is no other to leave out, so it is cut into parts, with copies kept together."""
    if len(_event_sizes(examples)) > 1:
        return list(examples)
    prints = tokenize([example.text for example in examples], language).fingerprints.tolist()
    return [replace(e, event=f"{e.event} (part {p % parts + 1})") for e, p in zip(examples, prints, strict=True)]


def assign_folds(examples: Sequence[Example], tests: Sequence[Example], folds: int) -> Ints:
    """Each example's fold. Events stay whole, and those that share a post with the tests all go in the first."""
    tested = {(test.id, test.text[:20]) for test in tests if test.id}
    shared = {example.event for example in examples if (example.id, example.text[:20]) in tested}
    fold_of = dict.fromkeys(shared | {test.event for test in tests}, 0)
    sizes = _event_sizes(examples)
    loads = [sum(sizes[event] for event in fold_of)] + [0] * (folds - 1)
    for event in sorted(sizes.keys() - fold_of.keys(), key=lambda event: (-sizes[event], event)):
        fold_of[event] = loads.index(min(loads))
        loads[fold_of[event]] += sizes[event]
    return np.array([fold_of.get(example.event, NEVER_LEFT_OUT) for example in examples], np.int64)


def _event_sizes(examples: Sequence[Example]) -> Counter[str]:
    labelled = ~np.isnan(targets_of(examples)[:, SITUATIONAL])
    return Counter(example.event for example, known in zip(examples, labelled, strict=True) if known and example.scored)
