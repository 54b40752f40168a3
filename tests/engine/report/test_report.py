"""The parts of a report beside its lines. The reader is told the answers, and every post is fictional."""

import pytest

from crisiswire_engine.labels import Tag
from crisiswire_engine.memory import Post
from crisiswire_engine.report.briefing import ChangeKind, Query, Section
from scripted import Scripted, at

CLOSED = "{bridge-=Mill Lane bridge} in {p=Kelmsford} is closed after the flood"
OPEN = "{bridge+=Mill Lane bridge} in {p=Kelmsford} has reopened"
SEVERAL = [f"{n} a{n} 2 {lead} {CLOSED}" for n, lead in enumerate(["Police:", "Warning,", "Drivers,"])]
RUMOUR = "0 a 2 The {p=Alderby} dam has collapsed and water is flooding the town"
DENIAL = "1 b 2d Reports that the {p=Alderby} dam has collapsed are wrong, water is held back"


def report(stream, **query):
    return stream.briefing(Query(**query)).reports[0]


def board(stream, **query):
    return [(each.name, each.place and each.place.text, each.state.up) for each in report(stream, **query).statuses]


def sources(stream, **query):
    return sorted(item.line.source.post.seq for item in stream.briefing(Query(**query)).items)


def changes(stream, **query):
    return [(change.kind, type(change.subject).__name__) for change in stream.briefing(Query(**query)).changes]


def test_a_status_has_its_latest_state_since_when_and_its_earlier_states():
    stream = Scripted(f"0 a 2 {CLOSED}", f"5 b 2 {OPEN}", f"6 c 2 Good news: {OPEN}")
    [status] = report(stream).statuses
    assert (status.facility, status.state.up, status.state.start) == (Tag.BRIDGE, True, at(5))
    assert [(state.up, state.start) for state in status.history] == [(False, at(0))]
    assert status.state.statement.authors == 2
    assert board(stream, until=at(3)) == [("Mill Lane bridge", "Kelmsford", False)]
    assert 0 not in sources(stream)
    assert sources(stream, until=at(3)) == [0]
    assert 0 in sources(stream, as_reported=True)


def test_one_account_cannot_flip_what_several_report_but_is_shown_as_disputed():
    stream = Scripted(*SEVERAL, *(f"{4 + n / 100} x 2 {OPEN} {'again ' * n}" for n in range(60)))
    assert board(stream) == [("Mill Lane bridge", "Kelmsford", False)]
    assert ["reopened" in rumour.claim.text for rumour in report(stream).rumours] == [True]
    assert board(stream.say(f"6 y 2 Just drove over: {OPEN}")) == [("Mill Lane bridge", "Kelmsford", True)]


def test_a_trusted_author_outweighs_the_crowd():
    assert board(Scripted(*SEVERAL, f"4 roads 2 {OPEN}", trusted=["roads"]))[0][2]
    assert not board(Scripted(f"0 roads 2 {CLOSED}", f"1 x 2 {OPEN}", f"2 y 2 So {OPEN}", trusted=["roads"]))[0][2]


def test_one_account_cannot_fill_the_board():
    junk = (f"{1 + n / 100} x 2 Flood: {{bridge-=Pier {n} bridge}} in {{p=Kelmsford}} is shut" for n in range(300))
    assert ("Mill Lane bridge", "Kelmsford", False) in board(Scripted(f"0 a 2 {CLOSED}", *junk))


@pytest.mark.parametrize(
    ("first", "second", "things"),
    [
        ("{airport-={p=Varnia} airport} shut", "the {airport+=airport} in {p=Varnia} is open", 1),
        ("{airport-={p=Varnia} airport} shut", "{airport+=Flights} have resumed", 1),
        ("{road-={p=Ridge Road}} blocked", "{road+=Ridge Rd} in {p=Varnia} cleared", 1),
        ("{order+=Mandatory evacuations} in {p=Varnia}", "{p=Varnia} {order-=evacuation order} lifted", 1),
        ("{p=云岭县}{power-=供电}中断", "{p=云岭}已恢复{power+=供电}", 1),
        ("{road-=Quarry Road} in {p=Varnia} shut, the {road-=route} is flooded", "{road-=Quarry Road} shut", 1),
        ("{p=Varnia} {airport-=runway} flooded", "{airport+={p=Varnia} Airport} open", 1),
        ("{bridge-=Mill bridge} in {p=Varnia} shut", "{bridge+=Kiln bridge} in {p=Varnia} open", 2),
        ("{power-=Power} out in {p=Varnia}", "{power+=Power} back in {p=Eastbank}", 2),
        ("{power-=Power} out in {p=Texas}", "{power+=Power} back in {p=Houston}", 2),
        ("{order+=Curfew} in {p=Varnia}", "{p=Varnia} {order-=tsunami warning} lifted", 2),
    ],
)
def test_which_reports_are_of_one_thing(first, second, things):
    assert len(board(Scripted(f"0 a 2 {first}", f"1 b 2 {second}"))) == things


@pytest.mark.parametrize(("extent", "up"), [("to 5,000 homes in", False), ("to parts of", False), ("across", True)])
def test_power_that_is_back_for_some_is_still_out(extent, up):
    stream = Scripted(
        "0 a 2 {power-=Power} out in {p=Varnia}", f"1 b 2 {{power+=Power}} restored {extent} {{p=Varnia}}"
    )
    assert board(stream) == [("Power", "Varnia", up)]


def test_a_warning_lapses_and_a_place_filter_narrows_the_board():
    stream = Scripted("0 a 2f {order+=Flood warning} for {p=Houston}", "1 b 2 Flood: {power-=power} out in {p=Dallas}")
    assert board(stream, located=lambda place: place.name == "Dallas") == [("power", "Dallas", False)]
    stream.say("30 c 2 Flood water is high in {p=Houston}", "31 d 2 Flood fills homes in {p=Houston}")
    assert board(stream) == [("power", "Dallas", False)]
    assert changes(stream, since_seq=2) == [(ChangeKind.ENDED, "Status")]


def test_a_claim_stands_beside_its_denial_and_leaves_the_lines():
    stream = Scripted(RUMOUR, DENIAL)
    [rumour] = report(stream).rumours
    assert (rumour.claim.docs[0].post.seq, rumour.denial.docs[0].post.seq) == (0, 1)
    assert sources(stream) == [1]
    assert changes(stream, since_seq=1) == [(ChangeKind.REVERSED, "Rumour")]
    assert report(Scripted(DENIAL)).rumours[0].claim is None


def test_one_account_cannot_deny_away_a_trusted_report():
    stream = Scripted(RUMOUR, DENIAL, trusted=["a"])
    assert len(report(stream).rumours) == 1
    assert 0 in sources(stream)


def test_only_a_trusted_authors_own_numbers_are_trusted():
    stream = Scripted(
        "0 desk 2h Flood helpline: call 555-555-0142",
        "1 x 2h Flood helplines: call 555-555-0142 or 555-555-0199",
        "2 y 0R Trapped by the flood at {a=3 Elm Street}, call 555-555-0177",
        trusted=["desk"],
    )
    assert [(each.numbers, each.trusted) for each in report(stream).helplines] == [
        (("555-555-0142",), True),
        (("555-555-0142", "555-555-0199"), False),
    ]


def test_the_opening_is_filled_in_from_the_facts_in_either_language():
    stream = Scripted(
        "0 a 2 Flood in {p=Kelmsford}: at least {D=12} dead, {E=1,500} evacuated",
        "1 b 2 {p=Kelmsford} flood kills at least {D=12}",
        f"2 c 2 {CLOSED}",
    )
    assert (report(stream).name, report(stream, language="zh").name) == ("Flood, Kelmsford", "Kelmsford洪涝")
    assert report(stream).opening == (
        "Flood in Kelmsford, first reported 15 June 2025, 15:06 UTC. As of 15 June 2025, 16:06 UTC: at least 12 dead"
        " and 1,500 evacuated (one source). Disruption is reported to bridges."
    )
    assert "至少12人死亡、1500人转移（单一来源）" in report(stream, language="zh").opening


def test_the_opening_puts_towns_in_their_state():
    stream = Scripted(
        "0 a 2 Flood in {p=Houston}, {p=Texas} kills {D=3}", "1 b 2 {p=Texas} flood in {p=Galveston} kills {D=3}"
    )
    assert report(stream).opening.startswith("Flood in Houston and Galveston, Texas, first")


def test_a_storm_goes_by_its_name():
    assert report(Scripted("0 a 2 Typhoon Orla hits {p=Varnia}")).name == "Typhoon Orla"
    assert report(Scripted("0 a 2 台风“青鸾”致{p=云岭}{D=3}人死亡")).name == "台风“青鸾”"


@pytest.mark.parametrize("since", [{"since_seq": 3}, {"since_time": at(2.5)}])
def test_changes_are_new_changed_reversed_or_ended(since):
    stream = Scripted(
        "0 a 2 {p=Kelmsford} flood: {D=5} dead and {M=7} missing",
        f"1 b 2 {CLOSED}",
        "2 c 2 {order+=Curfew} imposed in flooded {p=Kelmsford}",
        "3 d 2 {p=Kelmsford} flood toll rises to {D=9}, with {I=30} hurt",
        "4 e 2m Everyone missing in the {p=Kelmsford} flood has been found",
        f"5 f 2 {OPEN}",
        "6 g 2 {p=Kelmsford} {order-=curfew} lifted",
        "7 h 2 Flood cuts {power-=power} to {p=Kelmsford}",
    )
    new, changed, reversed_, ended = ChangeKind
    assert changes(stream, **since) == [
        *[(changed, "Figure"), (new, "Figure"), (ended, "Figure")],
        *[(reversed_, "Status"), (ended, "Status"), (new, "Status")],
    ]
    briefing = stream.briefing(Query(**since))
    assert (briefing.changes[0].earlier_value, briefing.figures[0].changed) == (5, True)
    assert changes(stream) == changes(stream, since_seq=8) == []


def test_what_the_reader_knows_is_left_out_but_a_reversal_is_news():
    safe, unsafe = "Tap {water+=water} in {p=Dunmarrow} is safe", "Tap {water-=water} in {p=Dunmarrow} is unsafe"
    stream = Scripted(f"0 a 2 {safe} to drink today", f"1 b 2 Again: {safe} to drink today")
    assert sources(stream, since_seq=1) == []
    assert sources(stream.say(f"2 c 2 {unsafe} to drink today"), since_seq=2) == [2]
    assert [item.statement.posts for item in stream.briefing(Query()).items] == [1]
    assert sources(stream.say(f"3 d 2 Now {safe} to drink today"), since_seq=3) == [3]


def test_lines_have_their_event_and_section_and_one_event_can_be_asked_for():
    stream = Scripted(
        "0 a 2 {p=Houston} flood kills {D=12} people",
        "1 b 2 Flood has cut {power-=power} across {p=Houston}",
        "2 c 2 Earthquake in {p=Peru} kills {D=40} people",
    )
    items = {item.line.source.post.seq: item for item in stream.briefing(Query()).items}
    assert [items[seq].section for seq in (0, 1)] == [Section.SITUATION, Section.DAMAGE]
    assert items[0].event_id == items[1].event_id != items[2].event_id
    assert sources(stream, event=items[2].event_id) == [2]


def test_support_counts_only_real_authors():
    stream = Scripted(f"0 a 2 {CLOSED}")
    text = stream.log.stored[0].text
    stream.post([Post(text, "", at(1))] * 20 + [Post(text, "b", at(1))])
    [item] = stream.briefing(Query()).items
    assert (item.statement.posts, item.statement.authors) == (22, 2)


def test_an_order_is_lifted_only_by_a_word_that_says_so():
    stream = Scripted("0 a 2 {order-=Boil water notice} for {p=Varnia}: the flood made the taps unsafe")
    assert [status.state.up for status in stream.briefing(Query()).reports[0].statuses] == [True]
