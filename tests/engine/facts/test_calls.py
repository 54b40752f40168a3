"""Calls, with a reader that is told the answers. Every post is fictional."""

import random

import numpy as np
import pytest

from crisiswire_engine import snapshot
from crisiswire_engine.facts.calls.edits import Alert
from crisiswire_engine.labels import Flag, Study, Verdict
from crisiswire_engine.memory import Post
from crisiswire_engine.report.briefing import Query
from scripted import NOW, Scripted, at

ELM = "0 a1 0R We are stuck in the loft at {a=12 {p=Elm Street}} with a {v=baby}, send a boat 555-555-0142"


def needs(stream, **query):
    return stream.briefing(Query(needs=2000, **query)).needs


def groups(stream, **query):
    return sorted(sorted(map(int, need.post_ids)) for need in needs(stream, **query))


def told(*texts):
    return Scripted(*(f"{hour} a{hour} {text}" for hour, text in enumerate(texts)))


def test_a_call_has_the_details_of_all_its_wordings():
    [need] = needs(
        told(
            "0R {n=2} adults and {n=3} kids on the roof at {a=12 {p=Elm St}}, ring 555-555-0142",
            "0RM {v=Diabetic} man among those at {a=12 {p=Elm Street}}, {p=Houston} (555) 555 0142 or 555-555-0987",
        )
    )
    assert (need.case_id, need.kinds, need.people) == (1, Flag.RESCUE | Flag.MEDICINE, 5)
    assert (need.address, need.vulnerable) == ("12 Elm Street, Houston", ("Diabetic",))
    assert need.contacts == ("(555) 555 0142", "555-555-0987")
    assert need.position.place.name == "Houston"


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("{n=2} adults {n=3} kids", 5),
        ("{n=six} people, {n=2} of them children", 6),
        ("family of {n=4} including {n=2} babies", 4),
        ("{n=2}个大人{n=三}个孩子", 5),
        ("{n=12}人被困，其中{n=2}个孩子", 12),
    ],
)
def test_people_are_added_up_only_where_they_are_different_people(text, people):
    assert needs(told(f"0R {text}"))[0].people == people


ONE = {
    "a contact": ["0R Trapped upstairs, ring 555-555-0142", "0R My aunt cannot get out. +1 555 555 0142"],
    "an address": [
        "0R Boat to {a=12 {p=Elm St}} 70001",
        "0R Neighbours wave from {a=12 {p=Elm Street}, 70001} 5555550142",
    ],
    "a Chinese address": ["0R {a={p=云岭县}{p=河东小区}3号楼}被困", "0R 老人出不来，在{a={p=河东小区}3号楼}"],
    "a flat added": ["0R Help {a=12 {p=Elm St}} 555-555-0142", "0R It is {a=12 {p=Elm St} Apt 3}, phone 555-555-0142"],
    "a cut-off copy": [
        "0R Whole family trapped in attic, water rising fast, roof giving way at {a=12 {p=Elm St}} 555-555-0142",
        "0R RT @a0: Whole family trapped in attic, water rising fast, roof giving wa...",
    ],
    "a digit too many": ["0R Trapped upstairs, ring 555-555-01422", "0R My aunt cannot get out. 555-555-0142"],
    "a mistyped number": [
        "0R Walkers cut off between {p=Orlmere} and {p=Kessel}, urgent",
        "0R They are cut off btw {p=Orlmere} and {p=Kessel}, ring 555-555-01177",
        "0R Still cut off between {p=Orlmere} and {p=Kessel}, their number is 555-555-0117",
    ],
}
PLEA = "0R Family trapped upstairs and water rising fast, please send rescue boat to"
APART = {
    "the next door": [f"{PLEA} {{a={n} {{p=Elm St}}}} 555-555-0142" for n in (12, 14)],
    "the next flat": [f"{PLEA} {{a=12 {{p=Elm St}} Apt {n}}}" for n in ("3", "4", "B", "C")],
    "the next street": [f"{PLEA} {{a=12 {{p={name}}} {{p=Alderby}}}}" for name in ("Elm St", "Birch St", "Elm Rd")],
    "an address that the reader missed": [f"{PLEA} {n} Elm St" for n in (12, 14)],
    "the next block": [f"0R {{a={{p=河东小区}}{n}}}被困，急需救援" for n in ("3号楼2单元", "2号楼3单元", "五号楼")],
    "the next village": [
        f"0R {{a={{p=云岭县}}{{p={n}}}}}全村被困，急需救援船只 13800138000" for n in ("东马坊", "西马坊")
    ],
    "one numbered road": [
        "0R Car swept off {a={p=Route 9}}, ring 555-555-0142",
        "0R Bus full of children stranded on {a={p=Route 9}} 555-555-0987",
    ],
    "the next numbered street": [f"{PLEA} {{a=12 {{p={name} St}}}}" for name in ("5th", "6th")],
    "one door number and a helpline": [f"{PLEA} {{a=12 {{p={name}}}}} 555-555-0100" for name in ("Elm St", "Ash St")],
    "one helpline": [
        "0R Stuck on a roof in {p=Orlmere}. Rescue line 555-555-0100",
        "0M Insulin has run out in {p=Kessel}, ring 555-555-0100",
        "0W No drinking water for two days, 555-555-0100",
    ],
    "their own numbers and a helpline": [f"{PLEA} us, 555-555-{n} or 555-555-0100" for n in ("0142", "0987")],
    "other people in one lane": [f"0R {{v={who}}} stuck in {{a={{p=Mill Lane}}}}" for who in ("Baby", "Blind man")],
}


@pytest.mark.parametrize("texts", ONE.values(), ids=ONE)
def test_one_incident_is_one_call(texts):
    assert groups(told(*texts)) == [list(range(len(texts)))]


@pytest.mark.parametrize("texts", APART.values(), ids=APART)
def test_neighbours_are_two(texts):
    assert groups(told(*texts)) == [[at] for at in range(len(texts))]


def test_a_vague_wording_does_not_join_two_neighbours():
    assert groups(told(f"{PLEA} us", f"{PLEA} {{a=12 {{p=Elm St}}}}", f"{PLEA} {{a=14 {{p=Elm St}}}}")) == [[0, 1], [2]]


def test_a_doubtful_post_is_a_call_only_if_it_repeats_one():
    stream = Scripted(ELM)
    for text in "Any word of {a=12 {p=Elm St}}?", "Any word of {a=14 {p=Elm St}}?":
        plain = stream.reader.learn(f"0 {text}")
        stream.reader.studies[plain] = stream.reader.studies[plain]._replace(call=0.3)
        stream.post([Post(plain)], NOW)
    assert groups(stream) == [[0, 1]]


def test_a_number_given_as_a_helpline_joins_nothing():
    stream = told("1h Control room: 555-555-0100", "0R Trapped upstairs 555-555-0100", "0M No insulin 555-555-0100")
    assert groups(stream) == [[1], [2]]


def test_no_flood_of_calls_drops_one_and_no_account_fills_the_list():
    spam = [f"1 x 0R {{v=baby}} on the roof at {{a={n} {{p=Birch Road}}}} call 555555{n:04}" for n in range(1, 1500)]
    briefing = Scripted("0 a1 0G We need blankets at the hall", *spam).briefing(Query())
    assert briefing.need_count == 1500
    assert briefing.needs[3].post_ids == ("0",)


def test_copies_are_counted_exactly_and_keep_a_call_whose_first_posts_are_deleted():
    stream = Scripted(ELM, *(ELM.replace("a1", f"b{n % 300}") for n in range(400)))
    [need] = needs(stream)
    assert (need.post_ids, need.statement.posts, need.statement.authors) == (("0",), 401, 301)
    stream.delete(range(400))
    [need] = needs(stream)
    assert (need.case_id, need.post_ids, need.statement.posts, need.address) == (1, ("400",), 1, "12 Elm Street")
    stream.delete([400])
    assert not needs(stream)
    assert groups(stream.say(ELM)) == [[401]]


def test_the_id_outlasts_the_first_wording():
    stream = Scripted(ELM, "1 a2 0R Anyone near? 555-555-0142", "2 a3 0R Cousins need out of {a=12 {p=Elm St}}")
    stream.delete([0])
    assert {need.case_id: need.post_ids for need in needs(stream)} == {1: ("1",), 3: ("2",)}


@pytest.mark.parametrize("verdict", [Verdict.RESOLVED, Verdict.FALSE])
def test_a_mark_on_any_wording_covers_the_call_and_no_other(verdict):
    stream = Scripted(ELM, "1 a2 0R Anyone near my cousins? 555-555-0142", ELM.replace("12", "14").replace("42", "99"))
    stream.mark(1, verdict)
    assert (groups(stream), stream.briefing(Query(needs=1)).need_count) == ([[2]], 1)
    stream.unmark()
    assert groups(stream) == [[0, 1], [2]]


def test_a_fresh_plea_brings_back_a_resolved_call_and_a_copy_does_not():
    stream = Scripted(ELM)
    stream.mark(0, Verdict.RESOLVED)
    stream.say(ELM.replace("0 a1", "70 a2"), ELM.replace("0 a1 0R", "71 a3 0R RT @a1: Please share"))
    assert not needs(stream)
    stream.say("72 a1 0R Nobody came, we are still at {a=12 {p=Elm St}}")
    assert needs(stream)[0].post_ids == ("3", "0", "2")


def test_news_of_a_rescue_flags_its_call_until_somebody_asks_again():
    stream = Scripted(ELM, ELM.replace("12", "14").replace("42", "99"), "1 a2 0k All at {a=12 {p=Elm St}} are safe now")
    assert stream.ledger.calls.queue(stream.ledger.marks).alert.tolist() == [Alert.RESCUED, Alert.NONE]
    assert groups(stream) == [[0], [1]]
    stream.say("2 a1 0R Not true, we are waiting! 555-555-0142")
    assert not stream.ledger.calls.queue(stream.ledger.marks).alert.any()


@pytest.mark.parametrize(
    ("later", "flagged"),
    [
        (["1 a1 0k We are out, thank you all"], True),
        (["1 a2 0k We are out, thank you all"], False),
        (["1 a2 0k Just spoke to 555-555-0142, they are safe"], True),
        (["1 a2 0k All safe at {a=14 {p=Elm Street}}"], False),
        (["-1 a2 0k All safe at {a=12 {p=Elm Street}}"], False),
        (["1 a1 0M Insulin for {a=3 {p=Ash Way}}", "2 a1 0k They are out, thank you all"], False),
    ],
)
def test_only_news_of_the_same_people_flags_a_call(later, flagged):
    stream = Scripted(ELM, *later)
    assert stream.ledger.calls.queue(stream.ledger.marks).alert.any() == flagged


def test_a_query_narrows_the_needs():
    stream = Scripted(ELM, "1 a2 0M Insulin for {a=3 {p=Ash Way}}", "2 a3 0R Anyone near? 555-555-0142", "3" + ELM[1:])
    assert groups(stream, until=at(1.5)) == [[0], [1]]
    assert groups(stream, since_seq=2) == groups(stream, since_time=at(1.5)) == [[0, 2]]
    assert groups(stream, since_seq=3) == []
    assert groups(stream, among=np.array([3])) == [[0, 2]]


@pytest.mark.parametrize(
    ("earlier", "beside", "position"), [(0, "", "Zermatt"), (0, "{p=Texas}", "Texas"), (30, "", None)]
)
def test_a_street_is_not_placed_at_its_namesake_abroad(earlier, beside, position):
    news = [f"0 n{n} 2 Flood covers {{p=Houston}}, report {n}" for n in range(earlier)]
    [need] = needs(Scripted(*news, f"1 a 0R On the roof at {{a=22 {{p=Zermatt}}}} {beside}!"))
    assert (need.position and need.position.place.name) == position


def test_calls_belong_to_the_event_of_their_place():
    news = [f"{n} n{n} 2 Earthquake shakes {{p=Kathmandu}}, report {n}" for n in range(5)]
    news += [f"{n} m{n} 2 Flood covers {{p=Houston}}, report {n}" for n in range(5)]
    stream = Scripted(*news, "6 a 0R Buried in {p=Kathmandu}", "6 b 0R On a roof in {p=Houston}")
    found = {report.hazard: groups(stream, event=report.id) for report in stream.briefing(Query()).reports}
    assert found == {"earthquake": [[10]], "flood": [[11]]}


@pytest.mark.parametrize("seed", range(3))
def test_batches_and_restarts_change_nothing_and_deletions_lose_no_other_call(seed):
    rng = random.Random(seed)
    openings = ["0R Trapped upstairs", "0R Please send a boat", "0M Insulin needed", "0k Safe now", "1h Control room"]
    addresses = ["", *(f"{{a={n} {{p={street}}}}}" for n in range(1, 6) for street in ("Elm St", "Ash Way"))]
    phones = ["", *(f"555-555-0{n}{n}{n}" for n in range(8))]
    lines = [f"{n} a{n % 9} {rng.choice(openings)} {rng.choice(addresses)} {rng.choice(phones)}!" for n in range(150)]
    whole, parts = Scripted(*lines), Scripted(lines[0])
    while (done := parts.log.next_seq) < len(lines):
        parts.say(*lines[done : done + rng.randint(1, 20)])
        if rng.random() < 0.5:
            needs(parts)
        parts.restore(snapshot.decode(snapshot.encode(parts.state())))

    def seen(stream):
        return [(n.case_id, n.post_ids, n.statement.posts, n.address, n.contacts) for n in needs(stream)]

    assert seen(parts) == seen(whole)
    assert len(seen(whole)) > 10

    while parts.log.stored:
        parts.delete(rng.sample(sorted(parts.log.stored), min(len(parts.log.stored), 40)))
        listed = needs(parts)
        asking = [doc for doc in parts.archive.docs(parts.log.stored) if Flag.CALL in doc.study.flags]
        earliest = {doc.post.fingerprint: doc.post.id for doc in reversed(asking)}
        assert sorted(id for need in listed for id in need.post_ids) == sorted(earliest.values())
        assert sum(need.statement.posts for need in listed) == len(asking)
        assert len({need.case_id for need in listed}) == len(listed)


@pytest.mark.parametrize(
    ("flags", "call", "situational", "urgency", "is_call"),
    [
        (Flag.HELPLINE, 0.4, 0.9, 0.9, True),
        (Flag.HELPLINE, 0.02, 0.9, 0.9, False),
        (Flag.OFFER, 0.4, 0.9, 0.9, False),
        (Flag.CALL | Flag.RESCUE, 0.7, 0.02, 0.0, False),
        (Flag.CALL | Flag.RESCUE, 0.97, 0.02, 0.0, True),
    ],
)
def test_the_classifier_decides_a_doubtful_call(flags, call, situational, urgency, is_call):
    flags = Study(flags, 0, call, ()).seconded(situational, urgency).flags
    assert (Flag.CALL in flags, Flag.RESCUE in flags) == (is_call, is_call)
