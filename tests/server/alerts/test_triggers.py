"""What raises an alert. To show that something raised none, a test waits for a later alert of the same rule."""

from datetime import UTC, datetime, timedelta

import pytest

from alerting import STREETS, calls, delivery, first_ids, post
from dispatching import BIRCH, ELM, ELM_AGAIN, INSULIN, MISSED
from serving import wait_until

pytestmark = pytest.mark.slow


def toll(id, dead, **details):
    return post(id, f"Death toll from the flood in Houston rises to {dead}, officials say", **details)


def figures(alerts):
    changes = [alert["change"] for alert in alerts]
    return [(it["kind"].split("_")[-1], int(it["earlierValue"]), int(it["figure"]["value"])) for it in changes]


def test_a_call_is_raised_once_however_often_it_is_repeated(client, stream, hook):
    client.ingest(stream, [post("before", INSULIN)])
    client.set_alert_rule(stream, "desk", hook.url, triggers="call")
    client.ingest(stream, [post("elm", ELM)])
    [alert] = hook.wait_for(1)
    assert "12 Elm Street" in alert["call"]["text"]
    assert int(alert["call"]["caseId"]) == client.case(stream, 2).id
    client.ingest(stream, [post("copy", ELM), post("again", ELM_AGAIN), post("old", f"{INSULIN}. He is very weak")])
    client.ingest(stream, [post("birch", BIRCH)])
    assert first_ids(hook.wait_for(2)) == ["elm", "birch"]


def test_a_rule_can_catch_up_on_open_calls_once(client, stream, hook):
    client.ingest(stream, [post("elm", ELM), post("birch", BIRCH), *calls(9, time=datetime(2020, 1, 1, tzinfo=UTC))])
    client.update_case(stream, client.case(stream, 2), status="resolved")
    for _ in range(2):
        client.set_alert_rule(stream, "desk", hook.url, triggers="call", catch_up=True)
        hook.wait_for(1)
    client.ingest(stream, [post("insulin", INSULIN)])
    assert first_ids(hook.wait_for(2)) == ["elm", "insulin"]


def test_each_rule_gets_only_its_calls(client, stream, hook):
    wanted = {
        "kind": ({"kinds": ["rescue", "shelter"]}, {"elm", "birch"}),
        "words": ({"place": "birch road"}, {"birch"}),
        "within": ({"place": "Texas"}, {"elm"}),
        "both": ({"kinds": "blood", "place": "Texas"}, set()),
        "every": ({}, {"elm", "birch", "insulin"}),
    }
    for name, (conditions, _) in wanted.items():
        client.set_alert_rule(stream, name, hook.url, triggers="call", **conditions)
    client.ingest(stream, [post("elm", ELM), post("birch", BIRCH), post("insulin", INSULIN)])
    hook.wait_for(7)
    wait_until(lambda: not any(rule.delivery.waiting_count for rule in client.alert_rules(stream)))
    got = {name: {id for m in hook.messages if m["rule"] == name for id in first_ids(m["alerts"])} for name in wanted}
    assert got == {name: ids for name, (_, ids) in wanted.items()}


def test_a_rule_can_ask_for_urgency(client, stream, hook):
    posts = [post("elm", ELM), post("insulin", INSULIN), post("birch", BIRCH)]
    client.ingest(f"{stream}-trial", posts)
    urgency = {case.call.post_ids[0]: case.call.urgency for case in client.cases(f"{stream}-trial")}
    urgent = {id for id, value in urgency.items() if value == max(urgency.values())}
    assert len(urgent) < len(posts)
    client.set_alert_rule(stream, "desk", hook.url, triggers="call", min_urgency=max(urgency.values()))
    client.ingest(stream, posts)
    wait_until(lambda: (report := delivery(client, stream)).delivered_count and not report.waiting_count)
    assert set(first_ids(hook.alerts())) == urgent


def test_a_call_is_raised_when_a_person_finds_it_or_its_place(client, stream, hook, other_hook):
    client.set_alert_rule(stream, "every", other_hook.url, triggers="call")
    client.set_alert_rule(stream, "desk", hook.url, triggers="call", place="Mill Quay")
    client.ingest(stream, [post("birch", BIRCH), post("missed", MISSED)])
    other_hook.wait_for(1)
    client.update_case(stream, client.case(stream, 1), address="3 Mill Quay")
    assert first_ids(hook.wait_for(1)) == ["birch"]
    client.open_case(stream, "missed")
    assert first_ids(other_hook.wait_for(2)) == ["birch", "missed"]


def test_a_fresh_plea_in_a_resolved_case_is_raised(client, stream, hook):
    client.set_alert_rule(stream, "desk", hook.url, triggers="call")
    client.ingest(stream, [post("elm", ELM)])
    hook.wait_for(1)
    client.update_case(stream, client.case(stream, 1), status="resolved")
    client.ingest(stream, [post("again", ELM_AGAIN)])
    assert [(alert["call"]["caseId"], alert["freshPlea"]) for alert in hook.wait_for(2)] == [("1", False), ("1", True)]


def test_a_figure_is_raised_as_it_changes_and_when_it_is_corrected(client, stream, hook):
    client.ingest(stream, [toll("known", 7)])
    client.set_alert_rule(stream, "desk", hook.url, triggers="figure")
    client.ingest(stream, [toll("same", 7), toll("higher", 12)])
    hook.wait_for(1)
    client.create_mark(stream, "higher", "false")
    hook.wait_for(2)
    client.delete_posts(stream, ["known", "same"])
    assert figures(hook.wait_for(3)) == [("CHANGED", 7, 12), ("CHANGED", 12, 7), ("ENDED", 7, 7)]
    titles = [message["title"].removeprefix(f"[{stream}] ") for message in hook.messages]
    assert titles == ["Dead: 12 (was 7)", "Dead: 7 (was 12)", "Dead: 7 no longer stands"]


def test_a_status_is_raised_when_it_changes(client, stream, hook):
    client.set_alert_rule(stream, "desk", hook.url, triggers="status")
    client.ingest(stream, [post("closed", "Houston airport is closed due to the flooding, officials say")])
    hook.wait_for(1)
    client.ingest(stream, [post("open", "Houston airport has reopened after the flooding, officials say")])
    states = [(it["change"]["kind"], it["change"]["status"]["state"]["up"]) for it in hook.wait_for(2)]
    assert states == [("CHANGE_KIND_NEW", False), ("CHANGE_KIND_REVERSED", True)]
    assert hook.messages[-1]["title"].endswith("Airport: open")


def test_a_status_is_raised_though_the_board_has_no_room_for_it(client, stream, hook):
    closed = "{} Bridge in Houston is closed due to the flooding, police say"
    client.ingest(
        stream, [post(f"{name}-{n}", closed.format(name) + " today" * n) for name in STREETS[1:] for n in (0, 1)]
    )
    client.set_alert_rule(stream, "desk", hook.url, triggers="status")
    client.ingest(stream, [post("last", closed.format(STREETS[0]))])
    [alert] = hook.wait_for(1)
    assert STREETS[0] in alert["change"]["status"]["name"]
    board = [status.name for event in client.summary(stream).events for status in event.statuses]
    assert board
    assert alert["change"]["status"]["name"] not in board


def test_a_denial_is_raised_with_its_claim(client, stream, hook):
    client.set_alert_rule(stream, "desk", hook.url, triggers="denial")
    claim = "The Alderby dam has burst in the flood and the whole valley is being evacuated"
    denial = "Police say rumours that the Alderby dam has burst in the flood are false. The dam is safe"
    client.ingest(stream, [post("claim", claim), post("denial", denial)])
    [alert] = hook.wait_for(1)
    assert [alert["change"]["rumour"][part]["postIds"] for part in ("claim", "denial")] == [["claim"], ["denial"]]
    assert "Disputed claim: “The Alderby dam" in hook.messages[0]["text"]


def test_a_silence_is_raised_once_and_so_is_its_end(client, stream, hook):
    sources = ["gauge", "news.example", "dead.example"]
    client.set_alert_rule(stream, "desk", hook.url, triggers="silence", silence=timedelta(seconds=0.1), sources=sources)
    hook.wait_for(3)
    client.set_alert_rule(stream, "desk", triggers="silence", silence=timedelta(hours=1), sources=sources)
    client.ingest(stream, [post("a", MISSED, author="gauge"), post("b", MISSED, link="https://www.News.example/1")])
    hook.wait_for(5)
    client.set_alert_rule(stream, "desk", triggers="silence", silence=timedelta(seconds=0.1))
    told = [(alert["silence"]["source"], alert["silence"]["ended"]) for alert in hook.wait_for(6)]
    assert told[:3] == [(source, False) for source in sources]
    assert sorted(told[3:]) == [("", False), ("gauge", True), ("news.example", True)]


def test_an_old_file_raises_nothing(client, stream, hook):
    client.set_alert_rule(stream, "desk", hook.url)
    old = {"time": datetime.now(UTC) - timedelta(days=30)}
    closed = post("closed", "Houston airport is closed due to the flooding, officials say", **old)
    client.ingest(stream, [*calls(40, **old), toll("toll", 12, **old), closed])
    client.set_alert_rule(stream, "desk")
    client.ingest(stream, [post("late", INSULIN, time=datetime.now(UTC) - timedelta(hours=3))])
    hook.wait_for(1, "CALL")
    assert first_ids(hook.alerts()) == ["late"]


@pytest.mark.parametrize("batch", [1, 120])
def test_a_surge_becomes_digests_that_lose_no_call(client, stream, hook, batch):
    client.set_alert_rule(stream, "desk", hook.url, triggers="call", digest_interval=timedelta(hours=1))
    posts = calls(120)
    for start in range(0, len(posts), batch):
        client.ingest(stream, posts[start : start + batch])
    cases = sorted(case.id for case in client.cases(stream))
    assert len(cases) > 100

    def told():
        listed = [alert["call"]["caseId"] for alert in hook.alerts()]
        return sorted(map(int, [*listed, *(id for message in hook.messages for id in message["unlistedCaseIds"])]))

    hook.wait_for(1)
    assert len(hook.requests) <= 10
    client.set_alert_rule(stream, "desk", triggers="call")
    wait_until(lambda: len(told()) >= len(cases))
    assert told() == cases
    assert hook.requests[-1].event["type"] == "alert.digest"
    assert len(hook.requests) <= (1 if batch > 1 else 12)
