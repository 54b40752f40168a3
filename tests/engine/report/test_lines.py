"""Which posts become lines. The reader is told the answers, and every post is fictional."""

import pytest

from crisiswire_engine.report.briefing import Query
from crisiswire_engine.settings import PRESETS
from scripted import Scripted

DAMAGE = "0 z 2 The {p=Alderby} flood has destroyed 300 homes and the market"


def items(*posts, **query):
    return Scripted(*posts).briefing(Query(**query)).items


def sources(*posts):
    return [item.line.source.post.seq for item in items(*posts)]


def test_the_toll_comes_first_and_noise_and_calls_are_no_lines():
    assert sources(
        DAMAGE,
        "1 a 1 Volunteers deliver blankets to flooded homes in {p=Alderby}",
        "2 b 2 {p=Alderby} flood has killed {D=12} people, police say",
        "3 c 0 Chip in for {p=Alderby} flood relief: text GIVE to 55501",
        "4 d 0R Trapped by the flood at {a=3 Elm Street}, send a boat",
    ) == [2, 0, 1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{p=Alderby} flood kills {D=12}", "Death toll in the {p=Alderby} flood rises to {D=13}"),
        ("{D=3} dead in the flood, officials in {p=Dunmore} say", "{p=Alderby} flood toll rises to {D=12}"),
        ("{p=Alderby} flood kills {D=dozens}", "Death toll in the {p=Alderby} flood rises to {D=300}"),
        ("{M=7} missing in the {p=Alderby} flood", "Only {M=2} are still missing in the {p=Alderby} flood"),
        ("{order+=Evacuation order} for flooded {p=Alderby}", "{p=Alderby} {order-=evacuation order} is lifted"),
        (
            "Ferries to {p=Alderby} island are running in the flood",
            "Ferries to {p=Alderby} island are suspended in the flood",
        ),
        ("Flooded Garrow Street flats are safe to enter", "Flooded Garrow Street flats are not safe to enter"),
        ("Flooded Garrow Street flats are safe to enter", "Flooded Garrow Street flats are unsafe to enter"),
        ("暴雨后{p=云岭}青石隧道已经封闭", "暴雨后{p=云岭}青石隧道已经恢复"),
    ],
)
def test_a_later_post_overtakes_an_earlier_one_and_is_not_supported_by_it(old, new):
    found = {item.line.source.post.seq: item for item in items(DAMAGE, f"1 a 2 {old}", f"9 b 2 {new}")}
    assert found.keys() == {0, 2}
    assert found[2].statement.posts == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2 {D=48} dead in the {p=Alderby} flood", "2r {p=Alderby} flood toll revised down to {D=22}"),
        ("2 {Ds=17} pupils among the {D=48} killed in the {p=Alderby} flood", "2r Flood toll revised down to {D=22}"),
        ("2 {T=900} stranded by the {p=Alderby} flood", "2t Everyone stranded by the {p=Alderby} flood is out"),
    ],
)
def test_a_retracted_or_finished_count_leaves_the_lines(old, new):
    assert sorted(sources(DAMAGE, f"1 a {old}", f"9 b {new}")) == [0, 2]


def test_a_forecast_leaves_once_its_time_has_passed():
    forecast = "1 a 2f River forecast to flood the centre of {p=Alderby} tonight"
    later = [
        f"{n} b{n} 2 {{p=Alderby}} flood has {what}"
        for n, what in ((80, "destroyed the mill and 40 houses"), (81, "damaged roads and farms, officials say"))
    ]
    assert 1 in sources(DAMAGE, forecast)
    assert 1 not in sources(DAMAGE, forecast, *later)


def test_one_fact_in_other_words_is_told_once():
    tolls = ["{p=Alderby} flood kills {D=12}", "{D=Twelve} people have died as floods sweep {p=Alderby}, mayor says"]
    assert len(sources(DAMAGE, *(f"{n} a{n} 2 {text}" for n, text in enumerate(tolls)))) == 2


def test_two_facts_in_much_the_same_words_are_both_told():
    closed = "the {{bridge-={} bridge}} in {{p=Alderby}} is closed to all traffic after flood damage, police say"
    assert len(sources(f"0 a 2 {closed.format('Mill')}", f"1 b 2 {closed.format('Kiln')}")) == 2


def test_one_account_cannot_reverse_what_several_say():
    safe = [
        f"{n} a{n} 2 {lead}: flooded Garrow Street flats are safe to enter"
        for n, lead in enumerate(["Update", "News", "Now"])
    ]
    assert [
        item.statement.authors for item in items(*safe, "5 x 2 Flooded Garrow Street flats are unsafe to enter")
    ] == [3]


def test_a_lines_own_post_is_its_first_source():
    texts = ["{p=Alderby} flood kills {D=12} people", "Police: {p=Alderby} flood kills {D=12} people"] * 3
    for item in items(*(f"{n} a{n} 2 {text}" for n, text in enumerate(texts))):
        assert item.statement.docs[0] is item.line.source


def test_a_digest_gives_only_the_part_about_this_event():
    digest = "5 c 2 晨间简讯，今天的新闻有这些 ①某球队夺冠：昨晚比赛结束，主队获胜。"
    digest += "②台风“青鸾”致{p=云岭}两座水库漫坝，农田被淹。③油价今起上调。"
    found = items("0 a 2 台风“青鸾”已致{p=云岭}{D=9}人死亡。", digest)
    [line] = [item.line for item in found if item.line.source.post.seq == 1]
    assert (line.text, line.edited) == ("台风“青鸾”致云岭两座水库漫坝，农田被淹。", True)


def test_the_paper_preset_keeps_what_its_method_keeps():
    stream = Scripted(settings=PRESETS["paper"])
    stream.say(
        "0 a 2 {p=Alderby} flood kills {D=12} people", "5 b 2 Death toll in the {p=Alderby} flood rises to {D=30}"
    )
    assert len(stream.briefing(Query()).items) == 2
