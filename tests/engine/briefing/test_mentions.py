"""Every post here is fictional."""

import random
from datetime import UTC, datetime

import pytest

from building import Feed
from crisiswire_engine.briefing.mentions import MentionReader, mention_reader
from crisiswire_engine.briefing.toll_cues import DENIED
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.text.tokens import tokenize

NOW = datetime(2031, 6, 1, tzinfo=UTC).timestamp()


def stated(text, time=NOW):
    language = CHINESE if max(text) > "\u3400" else ENGLISH
    batch = Feed(language).batch([text], [time])
    found = mention_reader(language.code).read(batch.tokens, batch.times)
    return "; ".join(
        " ".join(f"{m.qualifier} {m.value} {m.kind.name}".lower().split()) for _, m in found if not m.tone & DENIED
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("At least 1,200 people have been evacuated", "at least 1200 evacuated"),
        ("Twenty-seven dead, 40+ injured and three still missing", "27 dead; more than 40 injured; 3 missing"),
        ("One hundred and five people were killed", "105 dead"),
        ("Up to 40 feared dead", "feared 40 dead"),
        ("Quake kills more than 300, injures 1,000", "more than 300 dead; 1000 injured"),
        ("Crew not trapped 5 dead", "5 dead"),
        ("2 killed 30 injured", "2 dead; 30 injured"),
        ("The blast killed 12 and injured 30", "12 dead; 30 injured"),
        ("The blast killed 12, injured 30", "12 dead; 30 injured"),
        ("Dead: 12 Injured: 30 Missing: 4", "12 dead; 30 injured; 4 missing"),
        ("Death toll from the Riverton flood rises to 58", "58 dead"),
        ("Death toll rises from 30 to 46", "46 dead"),
        ("Death toll now 6", "6 dead"),
        ("Death toll: 1,021", "1021 dead"),
        ("Toll in mill collapse tops 640", "more than 640 dead"),
        ("The death toll has been revised down to 24 from 51", "24 dead"),
        ("Death toll revised down from 51 to 24", "24 dead"),
        ("Death toll stands at 2,010", "2010 dead"),
        ("Death toll from the 7.2 magnitude quake climbs to 90", "90 dead"),
        ("The number of injured has risen to 80", "80 injured"),
        ("Storm claims 12 lives", "12 dead"),
        ("High winds kill at least 21 https://example.org/a Qzx!", "at least 21 dead"),
        ("High winds kill at least 21 cattle https://example.org/a", ""),
        ("60-70 dead in plant fire", "at least 60 dead"),
        ("Nearly 1.5 million evacuated", "about 1500000 evacuated"),
        ("33 miners remain trapped", "33 trapped"),
        ("17 dead, including 12 firefighters, and 200 injured", "17 dead; 200 injured"),
        ("40 dead, 9 of them children", "40 dead"),
        ("12 dead, not 500", "12 dead"),
        ("Reports of 500 dead are false, police confirm 12 dead", "12 dead"),
        ("Reports of 500 dead are false. Police confirm 12 dead", "12 dead"),
        ("20 dead in all, with 8 dead in Eastbank", "20 dead"),
        ("12 dead in Riverton flood. Can anyone help?", "12 dead"),
        (
            "地震已造成46人死亡（其中甲州29人、乙市17人）、16人失联、50余人受伤",
            "46 dead; 16 missing; more than 50 injured",
        ),
        ("事故已致四十六人遇难", "46 dead"),
        ("已有十二名村民不幸遇难", "12 dead"),
        ("紧急转移安置群众1.2万人", "12000 evacuated"),
        ("已转移1.2万余人", "more than 12000 evacuated"),
        ("死亡人数上升至93人", "93 dead"),
        ("死亡人数由30人增至46人", "46 dead"),
        ("死亡人数更正为24人", "24 dead"),
        ("事故造成3死5伤", "3 dead; 5 injured"),
        ("死亡3人，受伤15人，失踪2人", "3 dead; 15 injured; 2 missing"),
        ("#青川地震已致超30人遇难#愿平安", "more than 30 dead"),
        ("至少２０人受傷", "at least 20 injured"),
        ("约两百人被困", "about 200 trapped"),
        ("网传500人死亡，系谣言，实际12人死亡", "12 dead"),
        ("2031年5月30日，山洪造成8人死亡", "8 dead"),
    ],
)
def test_figures_are_read_as_people_write_them(text, expected):
    assert stated(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Are 500 people dead?",
        "Is it true that 500 people died",
        "It is not true that 500 people died",
        "Police deny 500 killed",
        "500 dead at the dam. That is fake news",
        "FAKE! 500 dead at the dam",
        "No one killed in the fire",
        "Death toll could reach 10,000",
        "Death toll expected to rise to 300",
        "If the dam breaks, 5,000 people will be killed",
        "Last year's flood killed 300",
        "The 2004 tsunami killed 230,000 people",
        "The flood in 2011 killed 35",
        "5 children killed in the flood",
        "5 more people died overnight",
        "Another 5 dead",
        "12 critically injured",
        "40 dead in Eastbank alone",
        "300 cattle killed",
        "Flood kills 300 cattle",
        "Blast kills 8-year-old",
        "8 year old killed",
        "500 homes evacuated",
        "Trapped 17 days under rubble",
        "Flight 370 missing",
        "Several hundred dead",
        "Dozens injured",
        "Call the toll free number 1800 555 0100",
        "8 trapped miners rescued",
        "5 people trapped at 12 Elm Street please help",
        "Rs 50,000 to the injured",
        "真的有500人死亡吗",
        "辟谣：500人死亡",
        "网传500人遇难",
        "2008年地震造成6.9万人遇难",
        "去年洪水致30人死亡",
        "其中5人死亡",
        "3名儿童遇难",
        "新增2人死亡",
        "5人重伤",
        "数十人受伤",
        "已被困3天",
        "转移200户",
        "死亡300头",
        "无人死亡",
        "预计转移3万人",
        "12名被困人员全部获救",
        "第3名遇难者身份确认",
    ],
)
def test_what_is_no_current_total_gives_no_figure(text):
    assert stated(text) == ""


def test_with_no_time_a_bare_year_is_history_and_a_full_date_is_not():
    assert stated("The 2004 tsunami killed 230,000 people", None) == ""
    assert stated("2008年地震造成6.9万人遇难", None) == ""
    assert stated("2031年5月30日，山洪造成8人死亡", None) == "8 dead"


@pytest.mark.parametrize(
    ("language", "words"),
    [
        (ENGLISH, "5 12 2011 two dead killed missing toll rises to in from not false , . : Alderby flood alone people"),
        (CHINESE, "5 12 2011 两 人 死亡 失联 死亡人数 升至 在 从 不是 谣言 ， 。 ： 青岚县 洪水 其中 仅"),
    ],
    ids=["en", "zh"],
)
def test_a_post_states_the_same_figures_whatever_its_neighbours(language, words):
    chance, gap = random.Random(0), " " * (language is ENGLISH)
    texts = [gap.join(chance.choices(words.split(), k=chance.randrange(1, 9))) for _ in range(4000)]
    together = list(MentionReader(language.code).read(tokenize(texts, language), None))
    reader = MentionReader(language.code)
    alone = [(at, found) for at, text in enumerate(texts) for _, found in reader.read(tokenize([text], language), None)]
    assert len(together) > 50
    assert together == alone
