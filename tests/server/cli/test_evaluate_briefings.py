"""`crisiswire evaluate briefings` on fictional posts."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from crisiswire_server.cli import commands
from dispatching import BIRCH, ELM, MISSED

FLOOD = [
    "Death toll in the Houston flood is 3 dead, officials say",
    "Flood water has closed the main bridge in Houston, police say",
    ELM,
    BIRCH,
    MISSED,
    "Death toll in the Houston flood rises to 12 dead, officials confirm",
]
QUAKE = [f"Earthquake in Nepal kills 230 people, {who} says" for who in ("police", "the army", "the government")]


def dead(upto, low, high, **others):
    return {"upto": upto, "dead": {"right": [[low, high]], "required": True}} | others


def event(folder, name, texts, reference, wordings=()):
    start = datetime(2024, 3, 1, tzinfo=UTC)
    rows = [
        {"id": str(at), "text": text, "author": f"{name}{at}", "time": (start + timedelta(hours=at)).isoformat()}
        for at, text in enumerate(texts)
    ]
    for row, wording in zip(rows, wordings, strict=False):
        row["wording"] = wording
    (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / f"{name}.json").write_text(reference if isinstance(reference, str) else json.dumps(reference))
    return folder / f"{name}.jsonl"


def run(*arguments):
    return CliRunner().invoke(commands, ["evaluate", "briefings", *map(str, arguments)], catch_exceptions=False)


def results(*arguments):
    done = run(*arguments, "--format", "json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_each_figure_is_judged_as_it_stood_at_its_point(tmp_path):
    points = [dead(2, 3, 3), dead(5, 4, 9, injured={"right": [[5, 5]], "required": True}), {"upto": 6}]
    found = results(event(tmp_path, "flood", FLOOD, {"figures": points}), "--show")
    assert found["figures"] == [{"event": "flood", "score": 1 / 4, "right": 1, "wrong": 2, "absent": 1}]
    assert [(each["upto"], each["subject"]) for each in found.pop("faults")] == [
        (5, "3 dead; right is 4 to 9"),
        (5, "injured; right is 5 to 5"),
        (6, "12 dead; right is none"),
    ]
    assert list(found) == ["figures"]


@pytest.mark.parametrize(
    ("reference", "wanted"),
    [
        ({"calls": [3, 4]}, (1, 2, 0, 0)),
        ({"calls": [3, 5]}, (1 / 2, 1, 1, 1)),
        ({"calls": [3], "unsure_calls": [4, 5]}, (1, 1, 0, 0)),
        ({"calls": []}, (0, 0, 2, 0)),
    ],
)
def test_calls_are_counted_by_wording(tmp_path, reference, wanted):
    (row,) = results(event(tmp_path, "flood", [*FLOOD, ELM], reference, [1, 2, 3, 4, 5, 6, 3]))["calls"]
    assert (row["score"], row["found"], row["false"], row["missed"]) == wanted


def test_lines_gain_a_share_of_the_best_choice(tmp_path):
    facts = [{"grade": 2, "posts": [1]}, {"grade": 1, "posts": [2]}]
    (row,) = results(event(tmp_path, "flood", [FLOOD[1], "https://example.org"], {"facts": facts}))["lines"]
    assert (row["score"], row["useful"]) == (pytest.approx(2 / 3), 1)


def test_a_toll_counts_only_for_its_own_event(tmp_path):
    flood = event(tmp_path, "flood", FLOOD, {"figures": [dead(6, 12, 12)]})
    quake = event(tmp_path, "quake", QUAKE, {"figures": [dead(3, 12, 12)]})
    found = results(flood, quake)["mixed"]
    assert [(row["event"], row["right"], row["wrong"]) for row in found] == [
        ("flood", 1, 0),
        ("quake", 0, 1),
        ("all events", 1, 1),
    ]
    assert "| death toll, with events mixed" in run(flood, quake, "--format", "markdown", "--show").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_reference_may_be_saved_by_any_editor(tmp_path, encoding):
    posts = event(tmp_path, "flood", FLOOD, {"calls": [3]})
    (tmp_path / "other.txt").write_text('{\r\n"calls": [3]}', encoding)
    assert results(posts, "--reference", tmp_path / "other.txt") == results(posts)


@pytest.mark.parametrize(
    ("reference", "wordings", "cause"),
    [
        ('{"calls": [3,]}', (), "line 1, column 13 is not JSON"),
        ('{"calls": [3], "calls": [4]}', (), "`calls` twice"),
        ([], (), "Expected `object`"),
        ({}, (), "nothing to score"),
        ({"call": [3]}, (), "unknown field `call`"),
        ({"calls": [7]}, (), "`calls` has 7, which is no wording of flood.jsonl"),
        ({"calls": [3], "unsure_calls": [3]}, (), "3 is in both"),
        ({"facts": [{"grade": 3, "posts": [1]}]}, (), "facts[0].grade"),
        ({"facts": [{"grade": 1, "posts": [0]}]}, (), "`facts[0].posts` has 0"),
        ({"figures": [{"upto": 2, "killed": {}}]}, (), "unknown field `killed`"),
        ({"figures": [dead(9, 1, 1)]}, (), "wordings 1 to 6"),
        ({"figures": [dead(4, 1, 1), dead(2, 1, 1)]}, (), "2 follows 4"),
        ({"figures": [dead(4, 5, 1)]}, (), "a range that falls"),
        ({"figures": [{"upto": 2, "dead": {"required": True}}]}, (), "is required, but"),
        ({"calls": [1]}, (1, 2), "line 3: `wording` must be a whole number"),
        ({"calls": [1]}, (1, 3, 2, 4, 5, 6), "line 3: wording 2 first appears after 3"),
    ],
)
def test_a_bad_reference_is_named(tmp_path, reference, wordings, cause):
    done = run(event(tmp_path, "flood", FLOOD, reference, wordings))
    assert (done.exit_code, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "flood.json" in done.stderr


def test_each_file_needs_one_reference_of_its_own(tmp_path):
    posts = event(tmp_path, "flood", FLOOD, {"calls": [3]})
    assert "give the posts alone" in run(*tmp_path.iterdir()).stderr
    posts.with_suffix(".json").unlink()
    assert "put flood.json beside it" in run(posts).stderr
