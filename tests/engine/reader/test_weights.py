from dataclasses import replace

import numpy as np
import pytest

from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.reader import Classifier
from crisiswire_engine.reader.weights import FORMAT, quantize


@pytest.fixture
def weights():
    return Classifier.shipped(ENGLISH).weights


def test_a_saved_model_keeps_its_name_and_a_changed_one_does_not(weights, tmp_path):
    weights.save(tmp_path / "model")
    loaded = Classifier.from_file(tmp_path / "model")
    assert (loaded.name, loaded.language) == (Classifier.shipped(ENGLISH).name, ENGLISH)
    assert Classifier(replace(weights, output_bias=weights.output_bias + 1)).name != loaded.name
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": FORMAT + 1}, "upgrade Crisiswire"),
        ({"format": "one"}, "not a model"),
        ({"language": "fr"}, "not a model"),
        ({"words": np.ones(3, np.uint64)}, "wrong type or shape"),
        ({"hidden": np.ones((2, 2), np.float32)}, "'hidden' has the wrong type or shape"),
        ({"output_bias": np.full(9, np.nan, np.float32)}, "not finite"),
        ({"taps": np.array([{}], object)}, "not a model"),
    ],
)
def test_a_model_with_a_wrong_part_is_refused(weights, tmp_path, change, message):
    np.savez(tmp_path / "model.npz", **{"format": FORMAT, "language": "en"} | weights.arrays() | change)
    with pytest.raises(ValueError, match=message):
        Classifier.from_file(tmp_path / "model.npz")


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda _: b"hello", lambda whole: whole[:9000], lambda w: w[:9000] + b"\0" * 9 + w[9009:]]
)
def test_a_damaged_file_is_refused_by_name(weights, tmp_path, damage):
    path = tmp_path / "broken.npz"
    weights.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=r"broken\.npz is not a model"):
        Classifier.from_file(path)


def test_quantizing_keeps_each_row_to_half_a_step():
    steps, scales = quantize(np.array([[1.27, -0.504, 0], [0, 0, 0]], np.float32))
    assert steps.tolist() == [[127, -50, 0], [0, 0, 0]]
    assert scales == pytest.approx([0.01, 0])
