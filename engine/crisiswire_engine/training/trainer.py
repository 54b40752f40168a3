"""Trains a network for each fold of events left out, and then one on everything.

The folds give the report and the calibration. Each has a teacher, a vocabulary and a voter of its own, none of which
sees the events left out. The last network learns from all the folds' teachers together.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from tqdm import tqdm

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.labels import Category
from crisiswire_engine.reader import Classifier
from crisiswire_engine.reader.weights import OUTPUTS, SITUATIONAL, URGENCY, Weights
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.bundled import Recipe, fictional_examples
from crisiswire_engine.training.calibration import balanced, calibrated, calibration_error
from crisiswire_engine.training.corpus import NEVER_LEFT_OUT, Corpus, assign_folds, split_lone_event
from crisiswire_engine.training.lessons import prepare_lessons
from crisiswire_engine.training.lexicon import Lexicon, general_words
from crisiswire_engine.training.network import fit
from crisiswire_engine.training.report import EventReport, Report, baseline_labels, score, varied
from crisiswire_engine.training.settings import Settings

MIN_OF_EACH_LABEL = 10
MAX_REPEATS, REPEATED_SHARE = 2, 0.22


class Teacher(Protocol):
    def pieces(self) -> list[str]: ...
    def embed(self, texts: Sequence[str]) -> Floats: ...
    def teach(self, texts: Sequence[str], targets: Floats, questions: Sequence[str], seed: int) -> Floats: ...


class Trainer:
    def __init__(self, recipe: Recipe, settings: Settings, teacher: Teacher | None, *, quiet: bool = True) -> None:
        if settings.folds < 2:
            raise ValueError("training needs at least 2 folds")
        self._settings, self._teacher, self._quiet = settings, teacher, quiet
        examples = split_lone_event(recipe.examples, recipe.language, settings.folds)
        examples += fictional_examples(recipe.language) if settings.extras else []
        self._folds = np.pad(assign_folds(examples, recipe.tests, settings.folds), (0, len(recipe.tests)))
        self._is_test = np.arange(len(self._folds)) >= len(examples)
        self._corpus = Corpus.from_examples([*examples, *recipe.tests], recipe.language)
        self._scored = np.array([example.scored for example in self._corpus.examples], np.bool_)
        self._events = np.array([example.event for example in self._corpus.examples], object)
        self._carried = Corpus.from_examples(recipe.carried, recipe.language)
        self._require_both_labels(self._scored & ~self._is_test, MIN_OF_EACH_LABEL, "the files have")

    def train(self) -> tuple[Weights, Report]:
        corpus, folds = self._corpus, sorted(set(self._folds.tolist()) - {NEVER_LEFT_OUT})
        entries = {fold: corpus.entries_without(self._folds == fold) for fold in folds}
        for fold in folds:
            kept = np.isin(np.arange(len(self._folds)), entries[fold])
            self._require_both_labels(kept, 1, f"without fold {fold + 1} and copies of its posts, there are")
        networks, answers = {}, []
        with tqdm(desc="Networks", total=len(folds) + 1, leave=False, disable=self._quiet) as bar:
            for fold in folds:
                answers.append(self._ask_teacher(entries[fold], fold))
                networks[fold] = self._network(entries[fold], answers[-1])
                bar.update()
            # A test's post may also be a training post, whose own labels may then be learnt from.
            everything = corpus.entries_without(self._is_test, copies_too=False)
            final = self._network(everything, np.ma.masked_invalid(answers).mean(axis=0).filled(np.nan))
        logits = np.zeros(len(self._folds), np.float32)
        for fold, network in networks.items():
            posts = np.flatnonzero(self._folds == fold)
            logits[posts] = Classifier(network).logits(corpus.tokens.take(posts))[:, SITUATIONAL]
        usable, labels = self._calibration_posts(), corpus.labels[:, SITUATIONAL]
        for fold in folds:
            others = usable & (self._folds != fold)
            networks[fold] = calibrated(networks[fold], logits[others], labels[others])
        return calibrated(final, logits[usable], labels[usable]), self._report(networks, entries)

    def _require_both_labels(self, posts: Mask, least: int, where: str) -> None:
        yes, no = (int((self._corpus.labels[posts, SITUATIONAL] == label).sum()) for label in (1, 0))
        if min(yes, no) < least:
            raise ValueError(f"{where} {yes} situational posts and {no} others, and training needs {least} of each")

    def _ask_teacher(self, entries: Ints, fold: int) -> Floats:
        corpus, carried = self._corpus, self._carried
        answers = np.full((len(corpus.texts), OUTPUTS), np.nan, np.float32)
        if self._teacher:
            labelled = entries[~np.isnan(corpus.targets(entries)).all(axis=1)]
            # Labels of urgency, and a model's labels, are few, and fill gaps that the rest leave.
            by_model = ~self._scored & (corpus.labels[:, Category.UNRELATED] != 1)
            scarce = labelled[(by_model | ~np.isnan(corpus.labels[:, URGENCY]))[labelled]]
            repeats = min(int(REPEATED_SHARE * len(labelled) / max(len(scarce), 1)), MAX_REPEATS)
            taught = np.concatenate([labelled, *[scarce] * repeats])
            texts = [*map(corpus.plain_text, taught), *map(carried.plain_text, range(len(carried.labels)))]
            targets = np.vstack([corpus.labels[taught], carried.labels])
            questions = [corpus.plain_text(entry) for entry in entries]
            answers[entries] = self._teacher.teach(texts, targets, questions, self._settings.seed + fold)
        return answers

    def _network(self, entries: Ints, answers: Floats) -> Weights:
        corpus, language, teacher = self._corpus, self._corpus.language, self._teacher
        posts = corpus.tokens.take(entries[corpus.is_post(entries)])
        if teacher:
            lexicon = Lexicon.from_encoder(teacher.embed, general_words(language, teacher.pieces()), posts, language)
        else:
            lexicon = Lexicon.from_weights(Classifier.shipped(language).weights, posts)
        lessons = prepare_lessons(corpus, entries, answers, self._settings)
        network = fit(lexicon, tokenize(lessons.texts, language), lessons.targets, self._settings, quiet=self._quiet)
        return balanced(network.export(language), lessons.targets)

    def _calibration_posts(self) -> Mask:
        """An event whose posts are all of one label was not sampled like a stream, and would tilt every score."""
        labels = np.where(self._scored & ~self._is_test, self._corpus.labels[:, SITUATIONAL], np.float32(np.nan))
        mixed = [event for event in set(self._events) if varied(labels[self._events == event])]
        return np.isin(self._events, mixed) & ~np.isnan(labels)

    def _report(self, networks: dict[int, Weights], entries: dict[int, Ints]) -> Report:
        corpus, report = self._corpus, Report([], [], None)
        scores = np.zeros(len(self._folds), np.float32)
        people_labelled = self._scored & ~np.isnan(corpus.labels).all(axis=1)
        prints, known = corpus.tokens.fingerprints, np.flatnonzero(people_labelled & ~self._is_test)
        for fold, network in networks.items():
            posts = np.flatnonzero(people_labelled & (self._folds == fold))
            if not len(posts):
                continue
            tokens, taught = corpus.tokens.take(posts), known[np.isin(prints[known], prints[entries[fold]])]
            taught = taught[np.unique(prints[taught], return_index=True)[1]]
            ours = Classifier(network).classify(tokens)
            baseline = baseline_labels(corpus.tokens.take(taught), corpus.labels[taught], tokens)
            scores[posts] = ours.situational
            for rows, part in ((report.events, ~self._is_test[posts]), (report.tests, self._is_test[posts])):
                for event in sorted(set(self._events[posts][part])):
                    chosen = part & (self._events[posts] == event)
                    figures = score(corpus.labels[posts], ours, baseline, chosen)
                    rows.append(EventReport(event, fold + 1, int(chosen.sum()), figures))
        usable = self._calibration_posts()
        error = calibration_error(scores[usable], corpus.labels[usable, SITUATIONAL]) if usable.any() else None
        return replace(report, calibration_error=error)
