"""Every post and phone number here is fictional."""

import random

import pytest

from building import Feed
from crisiswire_engine.facts.marks import Mark, Marks
from crisiswire_engine.facts.reposts import is_repost, wording_of
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lang import CHINESE, ENGLISH

RUMOUR = "The Riverton dam has burst and 500 people are dead in the lower town"
CALL = "No water at 12 Elm Street, six adults need help, call 555-010-4477"
CHINESE_RUMOUR = "青川水库大坝已经决口，下游县城500人死亡，道路全部中断"


def holds(marked, later, verdict=Verdict.FALSE):
    first, second = Feed(CHINESE if max(marked) > "\u3400" else ENGLISH).sources([marked, later])
    marks = Marks([Mark(1, verdict, (wording_of(first),))])
    assert marks.verdict(first) == verdict
    assert marks.may_reach(second.terms.tobytes()) or not marks.find(second)
    return marks.verdict(second) == verdict


@pytest.mark.parametrize("verdict", [Verdict.FALSE, Verdict.VERIFIED, Verdict.RESOLVED])
@pytest.mark.parametrize(
    ("marked", "repost"),
    [
        (RUMOUR, f"RT @desk: {RUMOUR} https://example.org/a"),
        (RUMOUR, f"oh no RT @desk: {RUMOUR}"),
        (RUMOUR, f"{RUMOUR.upper()}!!! So awful #sad"),
        (RUMOUR, "RT @desk: The Riverton dam has burst and 500 people are dead in the lo…"),
        (RUMOUR, "Terrible RT @desk: The Riverton dam has burst and 500 people are de ..."),
        (RUMOUR, "500 people dead in the lower town, Riverton dam has burst"),
        (f"BREAKING: {RUMOUR} #flood", f"Update: {RUMOUR}"),
        ("RT @desk: The Riverton dam has burst and 500 people are dead in the lo…", RUMOUR),
        (CALL, f"Please share: {CALL}"),
        ("Bridge closed", "RT @desk: bridge closed!"),
        (CHINESE_RUMOUR, f"太可怕了，不敢相信//@小王:{CHINESE_RUMOUR}"),
        (CHINESE_RUMOUR, "青川水库大坝已经决口，下游县城500人死亡，道路全...展开全文c"),
    ],
)
def test_a_mark_holds_for_reposts(marked, repost, verdict):
    assert holds(marked, repost, verdict)


@pytest.mark.parametrize(
    ("marked", "other"),
    [
        (RUMOUR, f"FAKE: {RUMOUR}"),
        (RUMOUR, f"This is not true RT @desk: {RUMOUR}"),
        (RUMOUR, RUMOUR.replace("has burst", "has not burst")),
        (RUMOUR, RUMOUR.replace("500", "12")),
        (RUMOUR, RUMOUR.replace("Riverton", "Lakeland")),
        (f"FAKE: {RUMOUR}", RUMOUR),
        (f"{RUMOUR}. This is not true", RUMOUR),
        (CALL, f"Hoax! {CALL}"),
        (CALL, CALL.replace("water", "insulin")),
        (CALL, CALL.replace("Elm", "Oak")),
        ("Bridge closed", "Mill Road bridge closed, school open"),
        ("#RivertonFlood", f"#RivertonFlood {CALL}"),
        ("#riverton #flood #rescue #help #sos", "#riverton #flood #rescue #help #sos roof, Elm Street"),
        ("#青川暴雨互助##青川洪水救援#", "#青川暴雨互助##青川洪水救援# 东街被困"),
        (
            "Please share this widely, friends, people need help",
            f"Please share this widely, friends, people need help {CALL}",
        ),
        ("Riverton flood: 3 dead, 12 injured, police say", "Riverton flood: 12 dead, 3 injured, police say"),
        ("Mill bridge closed, Oak tunnel open, police say", "Mill bridge open, Oak tunnel closed, police say"),
        ("Power is off across lower Riverton tonight", "Power is on across lower Riverton tonight"),
        (f"#青川洪水已致3人遇难# {CHINESE_RUMOUR}", f"#青川洪水已致9人遇难# {CHINESE_RUMOUR}"),
        ("RT @desk: The Riverton dam has…", RUMOUR),
        (CHINESE_RUMOUR, f"辟谣：{CHINESE_RUMOUR}"),
        (CHINESE_RUMOUR, CHINESE_RUMOUR.replace("已经", "没有")),
        (CHINESE_RUMOUR, CHINESE_RUMOUR.replace("500", "5")),
    ],
)
def test_a_mark_does_not_hold_for_a_denial_or_another_claim(marked, other):
    first, second = Feed(CHINESE if max(marked) > "\u3400" else ENGLISH).sources([marked, other])
    assert Marks([Mark(1, Verdict.FALSE, (wording_of(first),))]).find(second) is None


@pytest.mark.parametrize("added", ["Now they need insulin too", "Again!", "Also at Hillside School"])
def test_what_a_repost_adds_is_not_resolved_or_verified(added):
    assert not holds(CALL, f"{CALL}. {added}", Verdict.RESOLVED)
    assert not holds(CALL, f"{CALL}. {added}", Verdict.VERIFIED)


def test_a_false_claim_stays_false_whatever_place_a_remark_names():
    assert holds(RUMOUR, f"Thinking of my friends in Texas again RT @desk: {RUMOUR}")


def test_the_latest_mark_wins():
    first, repost, other = Feed(ENGLISH).sources([RUMOUR, f"Awful! {RUMOUR}", CALL])
    marks = Marks([Mark(1, Verdict.FALSE, (wording_of(first),)), Mark(2, Verdict.VERIFIED, (wording_of(repost),))])
    assert marks.find(repost).id == 2
    assert marks.verdict(other) == Verdict.UNMARKED


def test_undoing_a_mark_gives_the_marks_that_were_there_before():
    (doc,) = Feed(ENGLISH).sources([RUMOUR])
    verified, false = (
        Mark(id, verdict, (wording_of(doc),)) for id, verdict in [(1, Verdict.VERIFIED), (2, Verdict.FALSE)]
    )
    marks = Marks([verified, false])
    assert marks.version != Marks([verified]).version
    marks.remove(2)
    assert (marks.find(doc), marks.version) == (verified, Marks([verified]).version)


def test_the_index_finds_every_repost_that_a_comparison_would():
    chance, reposts = random.Random(0), 0
    for _ in range(150):
        words = [f"word{chance.randrange(10**6)}" for _ in range(chance.randrange(4, 60))]
        cut, remark = " ".join(words[: chance.randrange(len(words)) + 1])[:-2] + "…", "so awful friends"
        docs = Feed(ENGLISH).sources(
            [whole := " ".join(words), cut, f"{remark} RT @a: {whole} #tag", f"Wow RT @a: {cut}"]
        )
        for marked in docs:
            marks = Marks([Mark(1, Verdict.VERIFIED, (wording_of(marked),))])
            expected = [is_repost(wording_of(doc), wording_of(marked)) for doc in docs]
            assert [bool(marks.find(doc)) and marks.may_reach(doc.terms.tobytes()) for doc in docs] == expected
            terms = [b"", *(doc.terms.tobytes() for doc in docs)]
            assert marks.reachable(terms) == [at for at, each in enumerate(terms) if marks.may_reach(each)]
            reposts += sum(expected) - 1
    assert reposts > 600
