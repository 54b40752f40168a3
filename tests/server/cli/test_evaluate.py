"""`crisiswire evaluate` on small files of fictional posts."""

import json
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import product

import grpc
import pytest
from click.testing import CliRunner

from crisiswire.v1 import ingest_pb2, ingest_pb2_grpc, post_pb2, stream_pb2, stream_pb2_grpc, summary_pb2
from crisiswire.v1.summary_pb2_grpc import SummaryServiceStub
from crisiswire_engine.dcbrts.settings import BASELINES as ENGLISH_BASELINES
from crisiswire_engine.evaluation.comparison import COWTS, HUMAN, RANDOM
from crisiswire_engine.lang import LANGUAGES
from crisiswire_engine.reader import Classifier
from crisiswire_engine.reader.weights import SITUATIONAL
from crisiswire_engine.tasa.settings import ABLATIONS
from crisiswire_engine.tasa.settings import BASELINES as CHINESE_BASELINES
from crisiswire_server.cli import commands

TOWNS = "Ashford Brookvale Carwick Dunmore Elmsby Fairholt".split()
NEWS = (
    "Flood water has closed the main bridge in {}, police say",
    "Power lines down and 400 homes without electricity in {}",
    "Red Cross opens a shelter with food and blankets at {} school",
    "Evacuation ordered for {} as the river keeps rising",
    "Thoughts and prayers for everyone in {}, so sad",
)
ENGLISH = [
    *[f"Death toll in the Ashford flood is 3 dead, officials in {town} say" for town in TOWNS],
    *[news.format(town) for town, news in product(TOWNS, NEWS)],
    *[f"Death toll in the Ashford flood rises to 12 dead, {town} rescuers confirm" for town in TOWNS],
]
CHINESE = [
    news.format(town)
    for town in "东河镇 西山镇 南湖镇 北岭镇 青石镇".split()
    for news in (
        "今天上午{}发生洪水，多处道路中断，救援队已经赶到现场。",
        "{}小学设立安置点，为受灾群众提供食品和棉被。",
        "受暴雨影响，{}供电中断，电力部门正在抢修线路。",
    )
]
START = datetime(2024, 3, 1, tzinfo=UTC)


def rows_of(texts):
    return [
        {"id": str(i), "text": text, "author": f"user{i % 17}", "time": (START + timedelta(minutes=9 * i)).isoformat()}
        for i, text in enumerate(texts)
    ]


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row) if isinstance(row, dict) else row}\n" for row in rows), "utf-8")
    return path


@pytest.fixture
def flood(tmp_path):
    write(tmp_path / "flood.gold1.txt", [ENGLISH[-1], *ENGLISH[6:10]])
    write(tmp_path / "flood.gold2.txt", [ENGLISH[-2], *ENGLISH[11:15]])
    return write(tmp_path / "flood.jsonl", rows_of(ENGLISH))


@pytest.fixture
def hongshui(tmp_path):
    write(tmp_path / "洪水.gold.txt", CHINESE[:3])
    return write(tmp_path / "洪水.jsonl", rows_of(CHINESE))


def run(*arguments):
    return CliRunner().invoke(commands, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def results(*arguments):
    done = run(*arguments, "--format", "json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def printed_by(server, stream, rows, preset, **limits):
    posts = [
        post_pb2.Post(
            id=row["id"], text=row["text"], author=row["author"], create_time=datetime.fromisoformat(row["time"])
        )
        for row in rows
    ]
    requests = [
        ingest_pb2.ClassifyAndIngestRequest(stream=stream, posts=posts[i : i + 7]) for i in range(0, len(posts), 7)
    ]
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        new = stream_pb2.CreateStreamRequest(stream=stream_pb2.Stream(name=stream, preset=preset))
        stream_pb2_grpc.StreamServiceStub(channel).CreateStream(new)
        list(ingest_pb2_grpc.IngestServiceStub(channel).ClassifyAndIngest(iter(requests)))
        (response,) = SummaryServiceStub(channel).GetSummary(summary_pb2.GetSummaryRequest(stream=stream, **limits))
    return [item.text for item in response.summary.items]


@pytest.mark.parametrize("texts", [ENGLISH, CHINESE, ENGLISH + CHINESE], ids=["en", "zh", "both"])
def test_what_is_scored_is_what_a_server_prints(server, stream, tmp_path, texts):
    rows = rows_of([*texts, "https://example.org", texts[7]])
    rows.append(rows[0] | {"text": "A second post with the first id: the Carwick dam has burst, 90 homes destroyed"})
    posts, gold = write(tmp_path / "posts.jsonl", rows), write(tmp_path / "gold.txt", texts[:4])
    (found,) = results("summaries", posts, "--reference", gold, "--reference-at", 9, gold, "--max-words", 150).values()
    assert [case["posts"] for case in found["cases"]] == [9, len(rows) - 1]
    for (case, sent), preset in product(zip(found["cases"], (rows[:9], rows), strict=True), ("default", "paper")):
        printed = printed_by(server, f"{stream}-{preset}-{len(sent)}", sent, preset, max_words=150)
        assert case["results"][preset]["lines"] == printed != []


def test_a_toll_is_shown_until_it_is_stale(flood):
    early, late = results("breakpoints", flood, "--at", len(ENGLISH), "--at", 6, "--max-items", 99)
    assert (early["name"], late["name"]) == ("flood at 6", "flood")
    assert "3 dead" in " ".join(early["lines"])
    assert "12 dead" in " ".join(late["lines"])
    assert "3 dead" not in " ".join(late["lines"])


def test_every_baseline_and_ablation_runs_beside_the_yardsticks(flood, hongshui):
    found = results("summaries", flood, hongshui, "--baselines", "--ablations", "--set", "dcbrts.initial_posts=10")
    always = {"default", "paper", "default, dcbrts.initial_posts=10", COWTS, RANDOM}
    assert found["zh"]["mean"].keys() == {*always, *CHINESE_BASELINES, *ABLATIONS}
    assert found["en"]["mean"].keys() > {*always, *ENGLISH_BASELINES, HUMAN}
    assert len(found["en"]["mean"]) == len(always) + 30 + 15 + 1
    for language in found.values():
        assert all(0 < scores["ROUGE-1"]["f"] <= 1 for scores in language["mean"].values())
    (case,) = found["en"]["cases"]
    assert all(each["words"] <= case["budget"]["words"] for name, each in case["results"].items() if name != HUMAN)
    assert all(len(each["lines"]) <= 3 for each in found["zh"]["cases"][0]["results"].values())


def test_the_paper_model_labels_for_the_papers_rows_alone(flood, tmp_path):
    weights = Classifier.shipped(LANGUAGES["en"]).weights
    bias = weights.output_bias.copy()
    bias[SITUATIONAL] -= 1000
    replace(weights, output_bias=bias).save(tmp_path / "deaf.npz")
    usual, given = (
        results("summaries", flood, *model)["en"]["mean"] for model in ((), ("--paper-model", tmp_path / "deaf.npz"))
    )
    assert [name for name in usual if usual[name] != given[name]] == ["paper"]
    assert given["paper"]["words"] == 0


def test_only_the_random_posts_depend_on_the_seed(flood):
    first, again, other = (results("summaries", flood, "--seed", seed)["en"]["mean"] for seed in (0, 0, 1))
    assert first == again
    assert [name for name in first if first[name] != other[name]] == [RANDOM]


def test_no_system_sees_past_its_breakpoint_and_people_need_company(flood):
    write(flood.with_name("flood.at11.gold1.txt"), ENGLISH[5:9])
    found = results("summaries", flood)["en"]
    early, late = found["cases"]
    assert all("12 dead" not in line for each in early["results"].values() for line in each["lines"])
    assert (HUMAN in early["results"], HUMAN in late["results"], HUMAN in found["mean"]) == (False, True, False)


def test_a_summary_scores_the_same_from_a_file(flood, tmp_path):
    default = results("summaries", flood)["en"]["cases"][0]["results"]["default"]
    alone = results("rouge", write(tmp_path / "ours.txt", default["lines"]), *tmp_path.glob("*.gold*"))
    assert {row.pop("measure"): row for row in alone} == {name: default[name] for name in default if "ROUGE" in name}


@pytest.mark.parametrize(
    ("vary", "name", "magic"), [("figure-4", "a.png", b"\x89PNG"), ("dcbrts.ranking=luhn,lsa", "a.svg", b"<?xml")]
)
def test_a_sweep_is_tabled_and_drawn(flood, tmp_path, vary, name, magic):
    done = run("sweep", flood, "--vary", vary, "--plot", tmp_path / name, "--format", "markdown")
    labels = [line.split("|")[1].strip() for line in done.stdout.splitlines() if line.startswith("| ")]
    assert labels[1:-3] in (["10", "20", "30", "40", "50", "60"], ["luhn", "lsa"])
    assert labels[-3:] == [COWTS, RANDOM, HUMAN]
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_a_wider_bound_turns_merges_into_joins(flood):
    changes = "--set", "dcbrts.clusters=2", "--set", "dcbrts.initial_posts=10"
    tight, wide = results("clusters", flood, "--vary", "dcbrts.bound=0,2", *changes)
    assert (tight["joins"], wide["merges"]) == (0, 0)
    assert tight["merges"] == wide["joins"] > 0
    assert 0 < wide["semantic_compactness"] < wide["kept_posts"]


def test_labels_are_scored_by_event(tmp_path):
    rows = [{"text": NEWS[0].format("Elmsby"), "situational": True}, {"text": NEWS[4], "situational": False}]
    write(tmp_path / "right.jsonl", rows)
    write(tmp_path / "wrong.jsonl", [row | {"situational": not row["situational"]} for row in rows])
    found = {row["event"]: (row["situational_accuracy"], row["situational_f1"]) for row in results("labels", tmp_path)}
    assert found == {"right": (1, 1), "wrong": (0, 0), "mean": (0.5, 0.5)}


def test_extraction_reads_lists_and_cells(tmp_path):
    text = "8月8日21时，四川省发生地震。"
    as_json = write(tmp_path / "a.jsonl", [{"text": text, "times": ["8月8日21时"], "places": ["四川省", "地震"]}])
    as_csv = write(tmp_path / "a.csv", ["text,times,places", f"{text},8月8日21时,四川省 | 地震"])
    found = results("extraction", as_json)
    assert found == results("extraction", as_csv, "--encoding", "utf-8")
    assert [(row["precision"], row["recall"]) for row in found] == [(1, 1), (1, 1), (1, 0.5), (1, 0.5)]


def test_posts_and_names_stay_text(tmp_path):
    posts = write(tmp_path / "a|\x1b[2J*.txt", ["Flood closed the <b>bridge</b> | see [map](x), 40 homes damaged"])
    done = run("summaries", posts, "--reference", posts, "--file-type", "text", "--show", "--format", "markdown")
    assert r"\<b\>bridge\</b\> \| see \[map\]" in done.stdout
    assert r"a\| \[2J\*" in done.stdout


def test_posts_that_a_server_would_refuse_are_owned_up_to(flood):
    write(flood, [*rows_of(ENGLISH), "{broken", {"id": "0", "text": "again"}, {"text": "flood " * 6000}])
    done = run("breakpoints", flood)
    assert done.exit_code == 0
    assert f"left out 3, and kept {len(ENGLISH)}" in done.stderr
    assert "the limit is 32,768" in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("summaries {lone}", "put lone.gold1.txt beside it"),
        ("summaries {flood} --reference {empty}", "is empty"),
        ("summaries {flood} {lone} --reference {lone}", "for one file"),
        ("summaries {flood} --set dcbrts.clusters", "=VALUE"),
        ("summaries {flood} --set dcbrts.encoder=use", "--sentence-encoder"),
        ("summaries {flood} --language zh", "no post that can be read"),
        ("breakpoints {flood} --at 999", "no breakpoint at 999"),
        ("breakpoints {empty}", "no post that can be read"),
        ("sweep {flood} --vary figure-9", "figure-4"),
        ("sweep {flood} --vary dcbrts.clusters=1", "dcbrts.clusters"),
        ("sweep {flood} --vary tasa.topic_words=1,2", "no effect"),
        ("sweep {flood} --vary figure-4 --plot {lone}", "must end in .png"),
        ("sweep {flood} --vary figure-4 --plot {flood}.missing/a.png", "cannot write"),
        ("clusters {hongshui}", "no English posts"),
        ("labels {flood}", "no post has a label"),
        ("extraction {hongshui}", "`times` must be a list"),
    ],
)
def test_bad_input_is_named(flood, hongshui, tmp_path, line, cause):
    lone, empty = write(tmp_path / "lone.txt", ENGLISH), write(tmp_path / "empty.txt", [])
    done = run(*(word.format(flood=flood, hongshui=hongshui, lone=lone, empty=empty) for word in line.split()))
    assert (done.exit_code != 0, done.stdout) == (True, "")
    assert cause in done.stderr


def test_a_missing_extra_is_one_line(flood, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidfuzz", None)
    (line,) = run("summaries", flood).stderr.splitlines()
    assert "needs the `evaluate` extra" in line
