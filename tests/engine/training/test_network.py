"""The Keras network against the served one, its loss, and its calibration. Every post is fictional."""

import math
import re

import numpy as np
import pytest

from crisiswire_engine.labels import Labels
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.reader import Classifier
from crisiswire_engine.reader.rows import read_rows
from crisiswire_engine.reader.weights import OUTPUTS, SITUATIONAL
from crisiswire_engine.sketches.hashing import index_table
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.bundled import fictional_examples
from crisiswire_engine.training.calibration import calibrated, calibration_error
from crisiswire_engine.training.examples import Example, targets_of
from crisiswire_engine.training.lexicon import Lexicon
from crisiswire_engine.training.network import fit, focal_loss
from crisiswire_engine.training.report import Scores, score
from crisiswire_engine.training.settings import PAPER, Settings


def loss_of(target, probability, gamma=PAPER.gamma):
    targets, logits = np.full((1, OUTPUTS), np.nan, np.float32), np.zeros((1, OUTPUTS), np.float32)
    targets[0, SITUATIONAL], logits[0, SITUATIONAL] = target, math.log(probability / (1 - probability))
    return float(focal_loss(targets, logits, gamma)[0])


def test_focal_loss_matches_its_equation_and_ignores_missing_labels():
    assert loss_of(1, 0.8) == pytest.approx(-(0.2**2) * math.log(0.8), rel=1e-4)
    assert loss_of(0, 0.8) == pytest.approx(-(0.8**2) * math.log(0.2), rel=1e-4)
    assert loss_of(1, 0.8, gamma=0) == pytest.approx(-math.log(0.8), rel=1e-4)
    assert loss_of(np.nan, 0.8) == 0
    assert loss_of(0.8, 0.8) < min(loss_of(0.8, 0.7), loss_of(0.8, 0.9))


def test_the_folded_network_gives_what_keras_does_and_leaves_meanings_alone():
    examples, shipped = fictional_examples(ENGLISH)[:300], Classifier.shipped(ENGLISH)
    tokens = tokenize([re.sub("[.!?]", "", example.text) for example in examples], ENGLISH)  # None is read twice.
    lexicon = Lexicon.from_weights(shipped.weights, tokens)
    network = fit(lexicon, tokens, targets_of(examples), Settings(epochs=6))
    served = Classifier(network.export(ENGLISH))

    rows, bounds, _ = read_rows(tokens, index_table(lexicon.words))
    padded = np.array([np.pad(post, (0, 40 - len(post))) for post in np.split(rows, bounds[1:-1])])
    expected = np.asarray(network.model(padded))
    assert expected.std() > 0.3
    assert served.logits(tokens) == pytest.approx(expected, abs=0.03)
    assert served.embed(tokens) == pytest.approx(shipped.embed(tokens), abs=1e-5)


def test_calibration_recovers_the_true_odds():
    random, shipped = np.random.default_rng(0), Classifier.shipped(ENGLISH)
    logits = random.normal(size=50_000).astype(np.float32)
    labels = (random.random(len(logits)) < 1 / (1 + np.exp(1 - 2 * logits))).astype(np.float32)
    tokens = tokenize(["bridge closed", "so sad"], ENGLISH)
    before, after = shipped.logits(tokens), Classifier(calibrated(shipped.weights, logits, labels)).logits(tokens)
    assert after[:, SITUATIONAL] == pytest.approx(2 * before[:, SITUATIONAL] - 1, abs=0.2)
    assert np.array_equal(after[:, 1:], before[:, 1:])


def test_calibration_error_on_a_worked_case():
    assert calibration_error(np.array([0.25, 0.25, 1, 1]), np.array([0, 0, 1, 0])) == (0.5 + 1) / 4


def test_scores_on_a_worked_case():
    given = [(True, 1, 1.0), (True, 1, 0.0), (True, 2, 0.0), (False, 7, None)]
    targets = targets_of([Example("", "", *labels) for labels in given])
    ours = Labels(np.array([0.9, 0.9, 0.9, 0.6]), np.array([1, 2, 2, 1]), np.array([0.5, 0.7, 0.1, 0.9]))
    baseline = Labels(np.array([1, 0, 0, 0]), np.array([1, 1, 7, 7]), np.zeros(4))
    assert score(targets, ours, baseline, np.ones(4, bool)) == Scores(0.75, 0.5, pytest.approx(2 / 3), 0.5, 0.5)
    assert score(targets, ours, baseline, np.arange(4) == 0) == Scores(None, None, None, None, None)
