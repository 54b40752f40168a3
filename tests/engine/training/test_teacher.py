"""Distillation from a tiny transformer with random weights. Every post is fictional."""

import itertools

import numpy as np
import pytest

from crisiswire_engine.labels import Category
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.reader import Classifier
from crisiswire_engine.reader.weights import SITUATIONAL, URGENCY
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.bundled import Recipe
from crisiswire_engine.training.examples import Example, targets_of
from crisiswire_engine.training.lexicon import general_words
from crisiswire_engine.training.settings import Settings
from crisiswire_engine.training.trainer import Trainer

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

FACT, FEELING = "bridge road closed flooded power down".split(), "pray love hope bless sad hugs".split()


def posts(event):
    facts = [
        Example(" ".join([*w, event]), event, True, Category.INFRASTRUCTURE) for w in itertools.permutations(FACT, 3)
    ]
    feelings = [
        Example(" ".join([*w, event]), event, False, Category.SYMPATHY) for w in itertools.permutations(FEELING, 3)
    ]
    return facts + feelings


@pytest.fixture
def teacher(tmp_path):
    from crisiswire_engine.training.teacher import Transformer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FACT, *FEELING, "unseen", "##ing"]
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=32, num_hidden_layers=4, num_attention_heads=2, intermediate_size=32
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(tmp_path)
    transformers.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(tmp_path)
    return Transformer.from_pretrained(str(tmp_path))


def test_a_teacher_learns_and_forgets_between_folds(teacher):
    examples = posts("north") * 10
    texts, targets = [example.text for example in examples], targets_of(examples)
    questions = ["power down", "love hope sad hugs pray bless"]
    answers = teacher.teach(texts, targets, questions, seed=0)
    assert answers[0, SITUATIONAL] > 0.5 > answers[1, SITUATIONAL]
    assert np.isnan(answers[:, URGENCY]).all()
    teacher.teach(texts[:300], 1 - targets[:300], questions, seed=0)
    assert np.array_equal(teacher.teach(texts, targets, questions, seed=0), answers, equal_nan=True)


def test_padding_does_not_change_a_vector(teacher):
    padded, _ = teacher.embed(["road closed", "pray " * 30])
    assert teacher.embed(["road  closed"])[0] == pytest.approx(padded, abs=0.05)


def test_no_folds_teacher_sees_the_events_left_out(teacher):
    seen, teach = [], teacher.teach

    def watched(texts, targets, questions, seed):
        seen.append({text.split()[-1] for text in [*texts, *questions]})
        return teach(texts, targets, questions, seed)

    teacher.teach = watched
    examples = [*posts("north"), *posts("south"), Example("road down spare", "spare")]
    recipe = Recipe(ENGLISH, examples, carried=[Example("pray abroad", "abroad", False)])
    weights, report = Trainer(recipe, Settings(folds=2, epochs=3, extras=False), teacher).train()
    assert seen == [{"south", "spare", "abroad"}, {"north", "spare", "abroad"}]
    assert [(row.event, row.fold) for row in report.events] == [("north", 1), ("south", 2)]
    assert report.mean().accuracy > 0.9
    assert hash_words(["unseen"])[0] in weights.words
    labels = Classifier(weights).classify(tokenize(["bridge flooded closed", "bless hugs love"], ENGLISH))
    assert labels.category.tolist() == [Category.INFRASTRUCTURE, Category.SYMPATHY]


def test_general_chinese_words_come_from_the_segmenter():
    assert {"医院", "道路"} <= set(general_words(CHINESE, [])[:5000])
