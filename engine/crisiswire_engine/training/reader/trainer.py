"""Trains a teacher on the labelled posts, and then the small tagger on those and on the teacher's answers."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch

from crisiswire_engine.labels import COUNTS
from crisiswire_engine.lang import Language
from crisiswire_engine.reader import Reader
from crisiswire_engine.sketches.hashing import hash_words, index_table
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.bundled import TEACHERS
from crisiswire_engine.training.reader.fitting import fit, taught
from crisiswire_engine.training.reader.lessons import Lesson, lessons_of
from crisiswire_engine.training.reader.marked import Marked
from crisiswire_engine.training.reader.network import Network
from crisiswire_engine.training.reader.patterns import Patterns
from crisiswire_engine.training.reader.scores import f1_scores
from crisiswire_engine.training.reader.sources import Read, Sources, shipped_sources
from crisiswire_engine.training.reader.teacher import Teacher
from crisiswire_engine.training.reader.variants import Variants
from crisiswire_engine.training.reader.vocabulary import choose_words, word_vectors
from crisiswire_engine.training.teacher import pieces_of, pretrained

TEACHER_STEP, STEP = 768, 1536
SURE, GATE_LOSS = 0.8, 0.004
"""The share of calls and counts that the gate may lose."""


class Schedule(NamedTuple):
    teacher_epochs: int = 4
    epochs: int = 28
    taught_an_epoch: int = 12_000
    posts_a_pattern: int = 30
    seed: int = 0


def shipped_reader(
    language: Language, read: Read, left_out: Sequence[str], seed: int, *, quiet: bool
) -> tuple[Reader, dict[str, tuple[float, int]]]:
    """Events whose names hold any of `left_out` are scored, and not learnt from."""
    sources = shipped_sources(language, read)
    events = {post.event for post in sources.labelled}
    if unknown := [part for part in left_out if not any(part in event for event in events)]:
        raise ValueError(f"no event in {language.code} has {unknown[0]!r} in its name")
    scored = {event for event in events if any(part in event for part in left_out)}
    rest = [[post for post in posts if post.event not in scored] for posts in (sources.labelled, sources.unlabelled)]
    trainer = ReaderTrainer(Sources(rest[0], rest[1], sources.patterns), language, Schedule(seed=seed), quiet=quiet)
    reader = trainer.train(*pretrained(TEACHERS[language.code]))
    return reader, f1_scores(reader, [post for post in sources.labelled if post.event in scored])


class ReaderTrainer:
    def __init__(self, sources: Sources, language: Language, schedule: Schedule, *, quiet: bool = True) -> None:
        self._sources, self._language, self._schedule, self._quiet = sources, language, schedule, quiet
        self._variants, self._random = Variants(sources.labelled, language, schedule.seed), Random(schedule.seed)
        self._patterns = Patterns(sources.patterns, schedule.seed)
        self._with_places = [post for post in sources.unlabelled if post.trust[0]]

    def train(self, model: Any, tokenizer: Any) -> Reader:
        """From a pretrained transformer, which is changed."""
        self.learn_words(model, tokenizer)
        return self.student(self.answers(self.teacher(model, tokenizer)))

    def learn_words(self, model: Any, tokenizer: Any) -> None:
        posts = [*self._sources.labelled, *self._sources.unlabelled, *self._patterns.posts(20)]
        words = choose_words(posts, pieces_of(tokenizer), self._language)
        self._words, self._vectors = hash_words(words), word_vectors(words, model, tokenizer)

    def teacher(self, model: Any, tokenizer: Any) -> Teacher:
        torch.manual_seed(self._schedule.seed)
        teacher = Teacher(self._vectors, model, tokenizer)
        fit(teacher, lambda: self._epoch(0.15), self._schedule.teacher_epochs, TEACHER_STEP, quiet=self._quiet)
        return teacher

    def answers(self, teacher: Teacher) -> list[Lesson]:
        return taught(teacher, self._lessons(self._sources.unlabelled))

    def student(self, answers: Sequence[Lesson]) -> Reader:
        torch.manual_seed(self._schedule.seed)
        network, extra = Network(self._vectors), min(len(answers), self._schedule.taught_an_epoch)

        def epoch() -> list[Lesson]:
            return self._epoch(0.3) + self._random.sample(answers, extra)

        fit(network, epoch, self._schedule.epochs, STEP, quiet=self._quiet)
        network.gate_output.bias.data -= self._gate_edge(Reader(self._language, network.export(self._words)))
        return Reader(self._language, network.export(self._words))

    def _epoch(self, share_with_places: float) -> list[Lesson]:
        places = self._random.sample(self._with_places, int(share_with_places * len(self._with_places)))
        made = self._patterns.posts(self._schedule.posts_a_pattern)
        return self._lessons([self._variants(post) for post in (*self._sources.labelled, *places, *made)])

    def _lessons(self, posts: Sequence[Marked]) -> list[Lesson]:
        return lessons_of(posts, self._language, index_table(self._words))

    def _gate_edge(self, reader: Reader) -> float:
        """It is set by the unlabelled posts in which the tagger finds a call or a count, which no label has touched."""
        tokens = tokenize([post.text for post in self._sources.unlabelled], self._language)
        grave = [
            max([study.call, *(s.score for s in study.spans if s.tag in COUNTS)]) > SURE
            for study in reader.study(tokens)
        ]
        return float(np.quantile(reader.gate(tokens)[grave], GATE_LOSS)) if any(grave) else -np.inf
