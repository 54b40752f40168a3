"""`crisiswire train` on small files of fictional posts."""

import itertools
import json
import sys

import pytest
from click.testing import CliRunner

from crisiswire_engine.labels import Category
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.reader import Classifier
from crisiswire_engine.text.tokens import tokenize
from crisiswire_server.cli.labelled import read_examples
from crisiswire_server.cli.train import train

pytest.importorskip("tensorflow")

# A jargon that the shipped model cannot know.
FACTS = [" ".join(words) for words in itertools.permutations("zorp blick 12 frum quax".split(), 3)]
FEELINGS = [" ".join(words) + "!" for words in itertools.permutations("mimsy vorp we tove snib".split(), 3)]


def write_crisislex(path, town):
    rows = [f'"1","{text} {town}",Media,Infrastructure and utilities,Related and informative' for text in FACTS]
    rows += [f'"2","{text} {town}",Outsiders,Sympathy and support,Related - but not informative' for text in FEELINGS]
    path.write_text("\n".join(["Tweet ID, Tweet Text, Information Source, Information Type, Informativeness", *rows]))


def write_humaid(path, town):
    rows = [f"3\t{text} {town}\tinfrastructure_and_utility_damage" for text in FACTS]
    rows += [f"4\t{text} {town}\tsympathy_and_support" for text in FEELINGS]
    path.write_text("\n".join(["tweet_id\ttweet_text\tclass_label", *rows]))


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    write_crisislex(tmp_path / "data/2020_Ash_floods-tweets_labeled.csv", "ash")
    write_humaid(tmp_path / "data/elm_fire_train.tsv", "elm")
    return tmp_path / "data"


def run(data, *arguments):
    return CliRunner().invoke(train, ["--language", "en", "-o", str(data.parent / "model.npz"), *map(str, arguments)])


def test_a_model_is_trained_on_mixed_layouts_and_can_be_served(data):
    result = run(data, data, "--epochs", 4, "--format", "json")
    assert result.exit_code == 0, result.exception
    report, classifier = json.loads(result.stdout), Classifier.from_file(data.parent / "model.npz")
    assert report["model"] == classifier.name
    assert [(row["event"], row["posts"]) for row in report["events"]] == [("2020_ash_floods", 120), ("elm_fire", 120)]
    assert report["mean"]["accuracy"] > 0.9 and report["mean"]["baseline_accuracy"] > 0.9
    labels = classifier.classify(tokenize(["quax frum zorp blick", "snib tove vorp mimsy!"], ENGLISH))
    assert labels.category.tolist() == [Category.INFRASTRUCTURE, Category.SYMPATHY]
    assert labels.situational[0] > 0.8 > 0.2 > labels.situational[1]


def test_the_paper_preset_trains_on_one_event_and_scores_a_test_file(data):
    ash, elm = sorted(data.iterdir())
    result = run(data, ash, "--test", elm, "--preset", "paper", "--folds", 2, "--epochs", 3)
    assert result.exit_code == 0, result.exception
    assert all(part in result.stdout for part in ("2020_ash_floods (part 2)", "test: elm_fire", "Wrote en-"))


def test_the_parts_of_a_data_set_are_one_event(data):
    write_humaid(data / "elm_fire_dev.tsv", "elm")
    (data / "2019_Oak_quake_CF_labeled_data.tsv").write_text(
        "tweet_id\ttweet_text\tlabel\n'5'\tRun\tcaution_and_advice\n"
    )
    (data / "ours.jsonl").write_text('{"text": "Run", "situational": true, "event": "pine"}\n')
    assert {example.event for example in read_examples([data])} == {
        "2019_oak_quake",
        "2020_ash_floods",
        "elm_fire",
        "pine",
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,category\nRoad shut,aid\nRain,weather\n", "bad.csv: line 3: unknown category 'weather'"),
        ("text,situational\nRoad shut,true\n", "1 situational posts and 0 others, and training needs 10 of each"),
        ("text,situational\n", "0 situational posts and 0 others"),
    ],
)
def test_bad_files_are_refused_with_the_cause(data, content, message):
    (data / "bad.csv").write_text(content)
    result = run(data, data / "bad.csv")
    assert isinstance(result.exception, ValueError) and message in str(result.exception)
    assert not (data.parent / "model.npz").exists()


@pytest.mark.parametrize(("module", "extra"), [("tensorflow", "tensorflow"), ("torch", "teacher")])
def test_a_missing_extra_is_named(data, monkeypatch, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    result = run(data, data, "--teacher", data)
    assert result.exit_code == 1
    assert f"the `{extra}` extra" in result.stderr and result.stderr.count("\n") == 1


def test_mistakes_are_caught_before_any_training(data):
    labelled = data / "elm_fire_train.tsv"
    assert "either labelled FILES" in run(data).stderr
    assert "needs a multilingual --teacher" in run(data, data, "--carry", data).stderr
    assert "cannot write" in run(data, data, "-o", data / "missing/model.npz").stderr
    assert "is one of the labelled files" in run(data, data, "-o", labelled).stderr
    assert "is a folder" in run(data, data, "-o", data).stderr
    assert "lacks en/" in run(data, "--shipped", data, "--only", "reader", "-o", data).stderr


def test_a_data_set_is_read_as_it_is_unpacked(tmp_path):
    header = "tweet_id, tweet_time, tweet_author, tweet_language, tweet_text, tweet_url, label"
    labels = ["Infrastructure Damage", '"Personal updates, sympathy, support"', "Informative", "No", "Urgent Needs"]
    (folder := tmp_path / "2020_Ash_Floods").mkdir()
    rows = [f"'{row}',Mon Jan 06 10:00:00 +0000 2020,desk,en,Post {row},,{label}" for row, label in enumerate(labels)]
    (folder / "2020_ash_floods.csv").write_text("\n".join([header, *rows]))
    for paper in ("README.txt", "Terms of use.txt", "2020_Ash_Floods/labeling-instructions.txt", ".DS_Store"):
        (tmp_path / paper).write_text("Please cite our paper.")
    assert [(each.situational, each.category, each.urgency) for each in read_examples([tmp_path])] == [
        (True, Category.INFRASTRUCTURE, None),
        (False, Category.SYMPATHY, None),
        (True, None, None),
        (False, None, None),
        (True, Category.AID, 1),
    ]


def test_the_encoding_can_be_given(data):
    (data / "bad.csv").write_bytes("text,category\nPont fermé,météo\n".encode("cp850"))
    assert "unknown category 'météo'" in str(run(data, data / "bad.csv", "--encoding", "cp850").exception)
