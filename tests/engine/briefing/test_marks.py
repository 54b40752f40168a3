"""Every post and phone number here is fictional."""

import pytest

from building import Feed
from crisiswire_engine.briefing import Mark, Marks
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lang import CHINESE, ENGLISH

RUMOUR = "The Riverton dam has burst and 500 people are dead in the lower town"
CALL = "No water at 12 Elm Street, six adults need help, call 555-010-4477"
CHINESE_RUMOUR = "青川水库大坝已经决口，下游县城500人死亡，道路全部中断"


def holds(marked, later, verdict=Verdict.FALSE):
    first, second = Feed(CHINESE if max(marked) > "\u3400" else ENGLISH).sources([marked, later])
    marks = Marks([Mark(1, verdict, first.claim)])
    assert marks.verdict(first) == verdict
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
        ("!!!", "???"),
        (CHINESE_RUMOUR, f"辟谣：{CHINESE_RUMOUR}"),
        (CHINESE_RUMOUR, CHINESE_RUMOUR.replace("已经", "没有")),
        (CHINESE_RUMOUR, CHINESE_RUMOUR.replace("500", "5")),
    ],
)
def test_a_mark_does_not_hold_for_a_denial_or_another_claim(marked, other):
    first, second = Feed(CHINESE if max(marked) > "\u3400" else ENGLISH).sources([marked, other])
    assert Marks([Mark(1, Verdict.FALSE, first.claim)]).find(second) is None


@pytest.mark.parametrize("added", ["Now they need insulin too", "Again!", "Also 40 people at Hillside School"])
def test_what_a_repost_adds_is_not_resolved_or_verified(added):
    assert not holds(CALL, f"{CALL}. {added}", Verdict.RESOLVED)
    assert not holds(CALL, f"{CALL}. {added}", Verdict.VERIFIED)
    assert holds(CALL, f"{CALL}. {added}", Verdict.FALSE)


def test_the_latest_mark_wins():
    first, repost, other = Feed(ENGLISH).sources([RUMOUR, f"Awful! {RUMOUR}", CALL])
    marks = Marks([Mark(1, Verdict.FALSE, first.claim), Mark(2, Verdict.VERIFIED, repost.claim)])
    assert marks.find(repost).id == 2
    assert marks.verdict(other) == Verdict.UNMARKED
