"""The briefing in each format. Every post here is fictional."""

import csv
import io
import json
import re
import subprocess
from html.parser import HTMLParser

import pytest
from google.protobuf.json_format import Parse
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from crisiswire.v1 import post_pb2
from crisiswire.v1 import summary_pb2 as pb
from crisiswire_server.errors import ServiceError
from crisiswire_server.export import export_briefing
from crisiswire_server.export.wording import words_in

LONG_ID = "4811234567890123456"
NOON = {"seconds": 1_700_049_600}
CALL = "Trapped at Alder Street, call +1 555 010 7788"
SUMMARY = pb.Summary(
    stream="flood",
    post_count=1200,
    need_count=3,
    figures=[
        pb.Figure(
            kind="FIGURE_KIND_DEAD",
            value=1200,
            qualifier="at least",
            text="At least 1,200 dead; hotline 555-010-1111",
            post_ids=[LONG_ID],
            create_time=NOON,
            history=[{"value": 800, "create_time": NOON}, {"value": 1200, "create_time": NOON}],
        ),
        pb.Figure(kind="FIGURE_KIND_DEAD", value=1500, conflicting=True, text="1,500 dead"),
    ],
    needs=[
        pb.Need(kinds=["NEED_KIND_RESCUE"], text=CALL, place="Depot 555-010-3333", contacts=["+1 555 010 7788"]),
        pb.Need(text="河湾村急需饮用水", contacts=["03715550000"], post_ids=["007"], verdict="VERDICT_VERIFIED"),
    ],
    items=[
        pb.SummaryItem(
            text="桥梁中断，电话13800004444",
            edited=True,
            original_text="【路况】桥梁中断，电话13800004444，或138 0000 6666",
            topic_words=["桥梁", "13800004444", "6666"],
        )
    ],
)
SPOT = {"text": "Alder Street", "latitude": 44.05, "longitude": -123.09, "precision": "PRECISION_SPOT"}
TOWN = {"text": "Eastwick", "latitude": -41.5, "longitude": 147.25, "precision": "PRECISION_TOWN", "radius_km": 4}
BRIDGE = {
    "facility": "FACILITY_BRIDGE",
    "name": "Mill bridge",
    "place": TOWN,
    "state": {"up": True, "statement": {"text": "Mill bridge has reopened", "post_ids": ["reopened"]}},
    "history": [{"start_time": NOON}],
}
REPORT = pb.Summary(
    needs=[
        {"text": CALL, "contacts": ["+1 555 010 7788"], "people": 4, "vulnerable": ["newborn"], "position": SPOT},
        {"text": "Nowhere to sleep", "event_id": "e2"},
    ],
    items=[
        {"text": "Boats are out", "event_id": "e1", "section": "SECTION_RESPONSE"},
        {"text": "Mill bridge has reopened", "event_id": "e1", "post_ids": ["reopened"]},
        {"text": "Of no event"},
    ],
    events=[
        {
            "id": "e1",
            "name": "Flood, Eastwick",
            "opening": "Flood in Eastwick.",
            "figures": [{"kind": "FIGURE_KIND_DEAD", "value": 31, "attribution": "coroner"}],
            "place_figures": [{"kind": "FIGURE_KIND_DEAD", "value": 17, "place": TOWN, "alone": True}],
            "statuses": [BRIDGE, {"facility": "FACILITY_ORDER", "name": "curfew", "state": {"up": True}}],
            "rumours": [{"claim": {"text": "The dam burst"}, "denial": {"text": "The dam is sound"}}],
            "helplines": [
                {"numbers": [number], "statement": {"text": f"Helpline {number}"}, "trusted": trusted}
                for number, trusted in [("555-010-2020", True), ("555-010-3030", False)]
            ],
        },
        {"id": "e2", "name": "Fire, Corvale", "figures": [{"kind": "FIGURE_KIND_DEAD", "value": 2}]},
    ],
    changes=[{"kind": "CHANGE_KIND_REVERSED", "event_id": "e1", "status": BRIDGE}],
)
PHONE_PARTS = "1111", "7788", "3333", "5550000", "4444", "6666"
READABLE = "MARKDOWN", "HTML", "CSV"

AWKWARD = [
    *"\\`*_[]()<>#|~&!$=+-@:;,.\"' \n\r\t\x1b\u202e＝a1中",
    *("http://a.test/x_y", "www.a.test", "me@a.com", "a.com", "<b>", "&amp;", "![a](b)", "**", "```", "\n# ", "1. "),
]
awkward_text = st.lists(st.sampled_from(AWKWARD), max_size=12).map("".join)
quick = settings(derandomize=True, max_examples=150, deadline=None)


def export(form, summary=SUMMARY, asked=None, **options):
    request = pb.ExportBriefingRequest(format=f"EXPORT_FORMAT_{form}", summary=asked, **options)
    return export_briefing(summary, request).content.decode()


def saying(text):
    need = pb.Need(text=text, place=f"x{text}", contacts=[text + "x"], post_ids=[text], vulnerable=[text + "x"])
    said, named = {"text": text, "post_ids": [text + "x"]}, f"x{text}"
    event = pb.Event(
        id="e1",
        name=named,
        opening=named,
        place_figures=[{"attribution": named, "place": {"text": named}}],
        statuses=[{"name": named, "state": {"statement": said}}],
        rumours=[{"claim": said, "denial": said}],
        helplines=[{"numbers": [named], "statement": said}],
    )
    items = [{"text": text, "edited": True, "original_text": named}]
    return pb.Summary(stream=text, needs=[need], items=items, events=[event])


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if tag != "code":
            self.tags.append((tag, attrs))

    def handle_data(self, data):
        self.text += data


def rendered(form, text):
    content = export(form, saying(text), show_phones=True)
    return Markup(MarkdownIt("gfm-like").render(content) if form == "MARKDOWN" else content)


@pytest.mark.parametrize("form", [*READABLE, "JSON"])
def test_phones_are_masked_in_every_field_unless_asked_for(form):
    masked, shown = export(form), export(form, show_phones=True)
    assert [part for part in PHONE_PARTS if part in masked] == []
    assert [part for part in PHONE_PARTS if part not in shown] == []


def test_masking_keeps_ids_and_leaves_the_given_summary_alone():
    assert Parse(export("JSON"), pb.Summary()).figures[0].post_ids == [LONG_ID]
    assert Parse(export("JSON", show_phones=True), pb.Summary()) == SUMMARY
    assert SUMMARY.needs[0].text == CALL


@pytest.mark.parametrize("form", READABLE)
def test_tells_the_whole_briefing_in_either_language(form):
    english, chinese = export(form), export(form, language="LANGUAGE_CHINESE")
    for phrase in (
        "at least",
        "800",
        "conflicting report",
        "Verified" if form == "CSV" else "VERIFIED",
        "【路况】",
        "2 most urgent of 3",
        "2023-11-15 12:00",
    ):
        assert phrase in english
    for phrase in "紧急求助", "至少", "说法不一", "已核实":
        assert phrase in chinese


@pytest.mark.parametrize("form", READABLE)
def test_tells_every_part_of_the_report(form):
    english, chinese = (export(form, REPORT, {"since": 5}, language=each) for each in (1, 2))
    parts = """Flood in Eastwick.|source: coroner|Dead, Eastwick: 17|one author alone|people: 4|vulnerable: newborn
        Mill bridge, Eastwick: open|closed|Curfew: in force|The dam burst|The dam is sound|Response|Boats are out
        Fire, Corvale|Dead: 2|Of no event|Nowhere to sleep|What changed|Reversed|555-010-2020"""
    assert [part for part in re.split(r"\||\n +", parts) if part not in english] == []
    assert [part for part in ("设施状态", "传言与辟谣", "仅一位作者提及", "反转", "生效") if part not in chinese] == []
    assert "3030" not in english
    assert english.count("Mill bridge has reopened") == (3 if form == "CSV" else 2)


def test_csv_keeps_another_events_toll_apart():
    rows = csv.DictReader(io.StringIO(export("CSV", REPORT)[1:]))
    assert [(row["Value"], row["Event"]) for row in rows if row["Section"] == "Figures"] == [("31", "Flood, Eastwick")]


def test_gdal_reads_the_geojson_with_each_precision_and_no_phone(tmp_path):
    (file := tmp_path / "report.geojson").write_text(content := export("GEOJSON", REPORT))
    read = subprocess.run(["ogrinfo", "-al", "-q", file], capture_output=True, text=True, check=True)
    features = read.stdout.split("OGRFeature")[1:]
    assert [re.findall(r"(?:layer|precision) \(String\) = (\w+)|POINT \((.*)\)", each) for each in features] == [
        [("figure", ""), ("town", ""), ("", "147.25 -41.5")],
        [("call", ""), ("spot", ""), ("", "-123.09 44.05")],
        [("call", ""), ("none", "")],
        [("status", ""), ("town", ""), ("", "147.25 -41.5")],
    ]
    assert (read.stderr, "7788" in content, "crs" in json.loads(content)) == ("", False, False)


@pytest.mark.parametrize("form", READABLE)
def test_a_filtered_briefing_says_so(form):
    content = export(form, summary=pb.Summary(matched_count=4, sampled=True))
    assert "matching posts" not in content and "a sample was read" in content
    asked = {"filter": {"place": "Eastwick", "words": "555-010-9999", "end_time": NOON}}
    request = pb.ExportBriefingRequest(format=f"EXPORT_FORMAT_{form}", summary=asked)
    content = export_briefing(SUMMARY, request).content.decode()
    assert "Place: Eastwick" in content and "as they stood at 2023-11-15 12:00" in content
    assert "9999" not in content


@pytest.mark.parametrize("form", ["MARKDOWN", "HTML"])
@quick
@given(text=awkward_text)
def test_a_post_adds_no_markup_and_loses_no_character(form, text):
    markup = rendered(form, text)
    assert markup.tags == rendered(form, "plain").tags
    assert re.sub(r"[\s\x1b\u202e]", "", text) in re.sub(r"\s", "", markup.text)


def test_html_loads_nothing():
    assert not [attrs for _, attrs in Markup(export("HTML")).tags if {"src", "href"} & dict(attrs).keys()]


@pytest.mark.parametrize("separator", ",;")
@quick
@given(text=awkward_text)
def test_no_cell_is_a_formula(separator, text):
    rows = csv.reader(io.StringIO(export("CSV", saying(text), show_phones=True)), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_csv_keeps_counts_as_numbers_and_ids_and_phones_as_text():
    content = export("CSV", show_phones=True)
    assert content.startswith("\ufeff")
    rows = list(csv.DictReader(io.StringIO(content[1:])))
    assert (rows[0]["Value"], rows[0]["Post ids"]) == ("1200", f"'{LONG_ID}")
    assert [row["Contact"] for row in rows if row["Contact"]] == ["'+1 555 010 7788", "'03715550000"]


def test_no_cell_is_longer_than_excel_takes():
    rows = csv.reader(io.StringIO(export("CSV", saying("a" * 32_767 + "="))))
    assert max(len(cell) for row in rows for cell in row) == 32_767


def test_every_enum_value_has_its_words():
    enums = post_pb2.Category, post_pb2.Verdict, pb.FigureKind, pb.NeedKind, pb.Facility, pb.Section, pb.ChangeKind
    assert {value.name for enum in enums for value in enum.DESCRIPTOR.values if value.number} <= words_in(0).keys()


def test_an_unknown_format_is_refused():
    with pytest.raises(ServiceError, match="no export format 9"):
        export_briefing(SUMMARY, pb.ExportBriefingRequest(format=9))
