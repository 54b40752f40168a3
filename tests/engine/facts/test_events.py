"""Which event a post belongs to. The posts are fictional."""

from pathlib import Path

import pytest

from crisiswire_engine.labels import Tag
from crisiswire_engine.report.briefing import Query, UnknownEventError
from scripted import Scripted

CHILE = [f"{i} c{i} 2 Earthquake in {{p=Chile}}: {{D={40 + i}}} dead, report {i}" for i in range(5)]


def tolls(stream):
    return [[each.value for each in report.figures if each.kind == Tag.DEAD][:1] for report in reports(stream)]


def reports(stream, **query):
    return stream.briefing(Query(**query)).reports


@pytest.mark.parametrize(
    "other",
    [
        "5 x 2 Earthquake in {p=Greece} kills {D=3} people",
        "5 x 2 Train crash in {p=Ostley} kills {D=3} people",
        "5 x 2 Cyclone Vela leaves {D=3} dead",
        "5 x 2 Storm Vela leaves {D=3} dead",
        "2000 x 2 Earthquake in {p=Chile} kills {D=3} people",
    ],
    ids=["country", "hazard", "cyclone", "storm", "months later"],
)
def test_another_event_has_its_own_toll(other):
    assert tolls(Scripted(*CHILE, other)) == [[44], [3]]


def test_what_follows_from_a_hazard_is_part_of_its_event():
    assert tolls(Scripted(*CHILE, "5 x 2 Landslide near {p=Ostley} kills {D=3} people")) == [[44]]


def test_a_count_with_no_clue_goes_to_the_event_whose_toll_is_near():
    stream = Scripted(*CHILE, "1 x 2 {p=Greece} wildfire kills {D=600} people", "6 y 2 Death toll rises to {D=640} now")
    assert tolls(stream) == [[44], [640]]


def test_a_foreign_speaker_or_a_possessive_founds_no_event():
    assert tolls(Scripted(*CHILE, "6 x 2 {p=Canada} mourns the {D=44} killed by the quake")) == [[44]]
    assert tolls(Scripted("0 a 2 Cyclone Vela kills {D=5} people", "1 b 2 Cyclone Velas toll is {D=7} now")) == [[7]]


def test_a_far_province_has_its_own_event():
    near = [f"{i} a{i} 2 Flood in {{p=Oregon}} kills {{D=9}} people, take {i}" for i in range(3)]
    assert tolls(Scripted(*near, "4 b 2 Flood in {p=Florida} kills {D=30} people")) == [[9], [30]]


def test_a_dateline_invents_no_event_and_no_place_figure():
    crowd = [f"0 a{i} 2 Earthquake in {{p=Chile}}: {{D=300}} dead, take {i}" for i in range(50)]
    datelines = ["1 x 2 {p=Canada} daily: quake kills {D=290} people", "1 y 2 {p=Santiago}: quake kills {D=280} people"]
    elsewhere = "1 z 2 {D=12} died of a fever in {p=Lisbon} #ChileQuake"
    (report,) = reports(Scripted(*(f"{each} #ChileQuake" for each in crowd), *datelines, elsewhere))
    assert report.place_figures == []


def test_each_country_and_each_story_of_a_post_goes_to_its_own_event():
    stream = Scripted(
        *CHILE, "6 x 2 {D=50} dead in {p=Chile} quake. Meanwhile a quake in {p=Greece} killed {D=55} people"
    )
    assert tolls(stream) == [[50], [55]]
    digest = "1 b 2 早间要闻汇总一览 ①{p=青岚}洪水已致{D=8}人死亡，救援仍在进行。②{p=石门沟}一工厂爆炸，{D=11}人死亡。"
    assert tolls(Scripted("0 a 2 {p=青岚}洪水致{D=7}人死亡", digest)) == [[8], [11]]


def test_two_events_that_turn_out_to_be_one_keep_both_ids():
    stream = Scripted(*(f"0 a{i} 2 Floods in {{p=Manila}} kill {{D=5}} people, take {i}" for i in range(4)))
    stream.say("1 b 2 Typhoon Vela kills {D=9} people")
    ids = [report.id for report in reports(stream)]
    stream.say(*(f"2 c{i} 2 Typhoon Vela floods {{p=Manila}}, {{D=12}} dead, take {i}" for i in range(12)))
    assert (len(ids), tolls(stream)) == (2, [[12]])
    assert {reports(stream, event=each)[0].id for each in ids} == {reports(stream)[0].id}


def test_an_id_outlasts_the_post_that_founded_its_event():
    stream = Scripted(*CHILE, "5 x 2 Earthquake in {p=Greece} kills {D=3} people")
    before = [report.id for report in reports(stream)]
    stream.delete([0, 1])
    assert [report.id for report in reports(stream)] == before
    with pytest.raises(UnknownEventError):
        reports(stream, event="nothing")


def test_the_manuals_new_kind_of_fact_works():
    manual = (Path(__file__).parents[3] / "docs" / "facts.md").read_text()
    exec(manual.split("```python\n")[1].split("```")[0], names := {})
    stream = Scripted(*(f"0 a{i} 2 Quake of magnitude {m} felt, take {i}" for i, m in enumerate([6.1, 6.4, 6.4])))
    tracker = names["Magnitudes"]()
    for doc in stream.archive.docs(range(3)):
        for fact in tracker.extract(stream.ledger.scene(doc)):
            tracker.add(fact)
    assert [group[0].value for group in tracker.ranked()] == [64, 61]
