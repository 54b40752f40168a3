"""Webhooks, and what holds when a receiver or the server fails."""

from datetime import timedelta

import pytest
from click.testing import CliRunner
from standardwebhooks import Webhook, WebhookVerificationError

from alerting import delivery, failing, first_ids, post
from crisiswire import AsyncClient, Client
from crisiswire_engine.report.news import News
from crisiswire_server.alerts.destination import new_secret
from crisiswire_server.cli import commands
from dispatching import BIRCH, ELM, INSULIN
from receivers import free_port
from serving import ServerProcess, in_process, wait_until

pytestmark = pytest.mark.slow


def test_a_webhook_is_signed_with_the_secret_that_was_shown_once(client, stream, hook):
    secret = client.set_alert_rule(stream, "desk", hook.url, triggers="call").secret
    assert not client.set_alert_rule(stream, "desk", triggers="call").secret
    client.ingest(stream, [post("elm", f"{ELM} 救命")])
    hook.wait_for(1)
    [request] = hook.requests
    event = Webhook(secret).verify(request.body, request.headers)
    assert (event["type"], event["data"]["stream"]) == ("alert.call", stream)
    assert event["data"]["id"] == request.headers["webhook-id"]

    assert not client.set_alert_rule(stream, "desk", secret=(rotated := new_secret())).secret
    assert client.test_alert_rule(stream, "desk") == ""
    request = hook.requests[-1]
    assert Webhook(rotated).verify(request.body, request.headers)["type"] == "alert.test"
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(request.body, request.headers)


async def test_the_asynchronous_client_manages_rules(server, client, stream, hook):
    async with AsyncClient(server.address) as waiting:
        made = await waiting.set_alert_rule(stream, "desk", hook.url, kinds=["missing-person"])
        assert [rule.kinds for rule in await waiting.alert_rules(stream)] == [made.rule.kinds]
        assert await waiting.test_alert_rule(stream, "desk") == ""
        await waiting.delete_alert_rule(stream, "desk")
    assert client.alert_rules(stream) == []


def test_a_failing_message_is_shown_and_tried_again_unchanged(client, stream, hook):
    hook.answer_with(503)
    client.set_alert_rule(stream, "desk", hook.url, triggers="call")
    client.ingest(stream, [post("elm", ELM)])
    [message] = failing(client, stream)
    assert (message.error, message.id) == ("HTTP 503", hook.requests[0].headers["webhook-id"])
    client.ingest(stream, [post("birch", BIRCH)])
    hook.answer_with(200)
    assert first_ids(hook.wait_for(2)) == ["elm", "birch"]
    assert len({request.body for request in hook.requests}) == 2
    wait_until(lambda: delivery(client, stream).delivered_count == 2)
    assert not delivery(client, stream).failing


def test_a_receiver_can_ask_for_a_pause_and_a_mended_rule_sends_at_once(client, stream, hook, other_hook):
    hook.answer_with(429, Retry_After="1800")
    client.set_alert_rule(stream, "desk", hook.url, triggers="call")
    client.ingest(stream, [post("elm", ELM)])
    [message] = failing(client, stream)
    assert message.retry_time.seconds - message.create_time.seconds >= 1800
    client.set_alert_rule(stream, "desk", other_hook.url, triggers="call")
    other_hook.wait_for(1)
    assert [each["id"] for each in other_hook.messages] == [message.id]


@pytest.mark.parametrize("address", ["http://{}/hook", "json://{}/hook", "json://{}/hook?redirect=yes", "ntfy://{}/a"])
@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(client, stream, hook, other_hook, address, status):
    hook.answer_with(status, Location=other_hook.url)
    client.set_alert_rule(stream, "desk", address.format(hook.host))
    assert client.test_alert_rule(stream, "desk") == f"HTTP {status}, a redirect, which is not followed"
    assert (len(hook.requests), other_hook.requests) == (1, [])


def test_receivers_that_hang_hold_up_neither_ingest_nor_another_rule(client, stream, hook, other_hook):
    other_hook.open.clear()
    for number in range(18):
        client.set_alert_rule(stream, f"slow-{number}", f"{['http', 'json'][number % 2]}://{other_hook.host}/?rto=60")
    client.set_alert_rule(stream, "desk", hook.url, triggers="call")
    client.ingest(stream, [post("elm", ELM)])
    wait_until(lambda: len(other_hook.requests) >= 18)
    assert client.ingest(stream, [post("birch", BIRCH)]).stored == 1
    assert first_ids(hook.wait_for(2)) == ["elm", "birch"]
    assert not any(request.status for request in other_hook.requests)
    assert not any(rule.delivery.failing for rule in client.alert_rules(stream))


def test_an_erased_post_leaves_the_outbox_and_the_disk(tmp_path, hook):
    hook.answer_with(503, Retry_After="1800")
    toll = "Death toll from the Zanzibel flood rises to 12, Governor Quillfeather says"
    with in_process(tmp_path) as server, Client(server.address) as client:
        client.create_stream("town")
        client.set_alert_rule("town", "desk", hook.url, triggers="call", show_phones=True)
        client.set_alert_rule("town", "tolls", hook.url, triggers="figure")
        client.ingest("town", [post("elm", ELM, point=(29.71234, -95.4)), post("toll", toll)])
        [message], _ = failing(client, "town"), failing(client, "town", "tolls")
        client.ingest("town", [post("birch", BIRCH), post("insulin", INSULIN)])
        client.delete_posts("town", ["elm", "toll", "birch"])
        stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
        words = [b"Elm Street", b"0142", b"Quillfeather", b"Zanzibel", b"Birch"]
        assert b"Quarry Drive" in stored
        assert [word for word in words if word in stored] == []

        hook.requests.clear()
        hook.answer_with(200)
        client.set_alert_rule("town", "desk", triggers="call")
        erased, kept = hook.wait_for(2)
        assert (hook.messages[0]["id"], erased["erased"], erased["call"]["caseId"]) == (message.id, True, "1")
        assert first_ids([kept]) == ["insulin"]
        assert [word for word in [*words, b"29.71"] for each in hook.requests if word in each.body] == []


def test_alerts_outlast_a_kill_though_nobody_touches_the_stream(tmp_path, hook, other_hook):
    hook.open.clear()
    with ServerProcess(tmp_path) as server, Client(server.address) as client:
        for stream in "town", "quiet":
            client.create_stream(stream)
        nowhere = f"json://ann:hunter2@127.0.0.1:{free_port()}/hunter2"
        client.set_alert_rule("town", "broken", nowhere, triggers="call")
        secret = client.set_alert_rule("town", "desk", f"{hook.url}/hunter2?key=hunter2", triggers="call").secret
        client.ingest("town", [post("elm", ELM)])
        wait_until(lambda: hook.requests and server.events("alert not delivered"))
        client.set_alert_rule("quiet", "desk", other_hook.url, silence=timedelta(seconds=1))
        client.ingest("town", [post("birch", BIRCH)])
        server.kill()
        first = hook.requests[0]
        hook.open.set()
        wait_until(lambda: first.status)
        hook.requests.clear()
        server.start()
        assert first_ids(hook.wait_for(2)) == ["elm", "birch"]
        assert hook.requests[0].body == first.body
        assert other_hook.wait_for(1)[0]["trigger"] == "TRIGGER_SILENCE"
        shown = server.log + str(client.alert_rules("town"))
        assert [word for word in ("hunter2", secret, "Elm Street") if word in shown] == []


def test_another_server_takes_over_the_outbox(postgres, hook):
    database = postgres.new_database()
    hook.answer_with(503)
    with in_process(database) as first, Client(first.address) as client:
        client.create_stream("town")
        client.set_alert_rule("town", "desk", hook.url, triggers="call")
        client.ingest("town", [post("elm", ELM)])
        [message] = failing(client, "town")
    hook.answer_with(200)
    with in_process(database) as second, Client(second.address) as client:
        hook.wait_for(1)
        client.ingest("town", [post("copy", ELM), post("birch", BIRCH)])
        assert first_ids(hook.wait_for(2)) == ["elm", "birch"]
    assert hook.messages[0]["id"] == message.id


def test_a_restored_backup_keeps_its_rules_and_sends_what_was_waiting(tmp_path, hook):
    hook.answer_with(503)
    with in_process(tmp_path / "old") as server, Client(server.address) as client:
        client.create_stream("town")
        secret = client.set_alert_rule("town", "desk", hook.url, triggers="call").secret
        client.ingest("town", [post("elm", ELM)])
        [message] = failing(client, "town")
    for command, folder in ("backup", "old"), ("restore", "new"):
        done = CliRunner().invoke(commands, [command, str(tmp_path / "backup"), "--data-dir", str(tmp_path / folder)])
        assert done.exit_code == 0, done.output
    hook.answer_with(200)
    with in_process(tmp_path / "new"):
        hook.wait_for(1)
    assert Webhook(secret).verify(hook.requests[-1].body, hook.requests[-1].headers)["data"]["id"] == message.id


def test_a_fault_in_reading_changes_stops_no_call_and_loses_no_change(client, stream, hook, monkeypatch):
    client.set_alert_rule(stream, "desk", hook.url, triggers=["call", "figure"])
    faults = []
    monkeypatch.setattr(News, "changes", lambda _: faults.append(1) or 1 / 0)
    client.ingest(stream, [post("toll", "Death toll from the flood in Houston rises to 12, officials say")])
    wait_until(lambda: faults)
    client.ingest(stream, [post("elm", ELM)])
    assert first_ids(hook.wait_for(1)) == ["elm"]
    monkeypatch.undo()
    client.set_alert_rule(stream, "desk", triggers=["call", "figure"])
    assert hook.wait_for(1, "FIGURE")[0]["change"]["figure"]["value"] == "12"
