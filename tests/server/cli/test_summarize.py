"""`crisiswire summarize`, and the briefing as text. The posts are fictional."""

import json
import os
import re

from crisiswire.v1 import summary_pb2 as pb
from crisiswire_server.cli.briefing_text import briefing, document_of, gist
from serving import run


def test_the_samples_give_the_current_tolls_and_leave_nothing_behind(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t")
    done = run("summarize", "--sample", env=os.environ | {"TMPDIR": str(scratch), "TZ": "CST-8"})
    assert done.returncode == 0, done.stderr
    assert re.findall(r"Dead: (\d+)", done.stdout) == ["17", "23"]
    assert re.findall(r"Missing: (\d+)", done.stdout) == ["6", "5"]
    for title in "FIGURES BY PLACE", "URGENT NEEDS", "STATUS BOARD", "RUMOURS", "HELPLINES AND SHELTERS":
        assert all(f"\n{title}" in report for report in done.stdout.split("Briefing: ")[1:])
    assert "place: 14 Tanners Row · contact: 555-555-0101" in done.stdout
    assert "2024-03-14 14:38 CST" in done.stdout
    assert "fictional" in done.stderr
    assert not list(scratch.glob("crisiswire-*"))


def test_files_are_summarized_together_and_bad_rows_reported(tmp_path):
    (first := tmp_path / "first.txt").write_text("The Copper Bridge has collapsed and the highway is closed\n")
    (second := tmp_path / "second.jsonl").write_text('{"text": "Police say 5 people are dead"}\n{broken\n')
    done = run("summarize", first, second, "--together", "--format", "json", "--language", "en", "--max-items", 1)
    summary = json.loads(done.stdout)
    assert (summary["postCount"], len(summary["items"])) == ("2", 1)
    assert f"{second}: line 2" in done.stderr
    assert "1 stored, 0 already stored, 1 rejected" in done.stderr


def test_a_bad_setting_is_one_line():
    done = run("summarize", "-", "--set", "dcbrts.nothing=1", input="")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "no setting 'dcbrts.nothing'" in done.stderr


def test_the_text_shows_qualifiers_conflicts_edits_and_staleness():
    figures = [
        pb.Figure(kind=pb.FIGURE_KIND_DEAD, value=1200, qualifier="at least", post_count=3, author_count=1),
        pb.Figure(kind=pb.FIGURE_KIND_DEAD, value=2000, qualifier="feared", conflicting=True),
    ]
    items = [
        pb.SummaryItem(text="The road is closed", post_ids=["7"], edited=True, original_text="Oh! The road is closed")
    ]
    summary = pb.Summary(figures=figures, items=items, needs=[{}], need_count=30, stale=True)
    text = "\n".join(briefing(document_of(summary, pb.GetSummaryRequest())))
    expected = (
        "Dead: at least 1,200",
        "3 posts by 1 author",
        "2,000 feared · conflicting",
        "id 7 · edited",
        "of 30 open",
    )
    assert all(part in text for part in (*expected, "OUT OF DATE"))


def test_a_follower_sees_a_new_briefing_for_a_new_figure_but_not_for_more_support():
    def toll(value, posts):
        return gist(pb.Summary(post_count=posts, figures=[pb.Figure(value=value, post_count=posts)]))

    assert toll(5, 1) == toll(5, 2) != toll(6, 2)
