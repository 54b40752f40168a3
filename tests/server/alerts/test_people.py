"""Chat, mail and push."""

import json

import pytest

from alerting import calls, post
from crisiswire_server.alerts.text import harmless
from dispatching import ELM
from receivers import mail_server, ntfy_server
from serving import wait_until

MEDDLING = (
    "@everyone <!channel> &lt;!here&gt; <@U123> [safe](https://bad.example) <b>x</b>\r\nBcc: spy@bad.example\r\n.\r\n"
)


@pytest.mark.slow
def test_push_gets_a_call_with_its_number_masked_unless_asked(client, stream, tmp_path):
    with ntfy_server(tmp_path) as (host, fetch):
        assert client.set_alert_rule(stream, "wide", f"ntfy://{host}/wide", triggers="call").rule.service == "ntfy"
        client.set_alert_rule(stream, "crew", f"ntfy://{host}/crew", triggers="call", show_phones=True, language="zh")
        client.ingest(stream, [post("elm", ELM)])
        [wide], [crew] = wait_until(lambda: fetch("wide")), wait_until(lambda: fetch("crew"))
    assert wide["title"].startswith(f"[{stream}] Call for help: Rescue")
    assert "12 Elm Street" in wide["message"]
    assert "[phone]" in wide["message"]
    assert "555-0142" not in json.dumps(wide)
    assert crew["title"].startswith(f"[{stream}] 求助：救援")
    assert "555-555-0142" in crew["message"]


@pytest.mark.slow
def test_a_digest_for_people_is_short_and_says_what_it_leaves_out(client, stream, hook):
    client.set_alert_rule(stream, "desk", f"json://{hook.host}/", triggers="call")
    client.ingest(stream, calls(80))
    count = len(list(client.cases(stream)))
    [request] = wait_until(lambda: hook.requests)
    assert request.event["title"] == f"[{stream}] {count} alerts (calls: {count})"
    assert request.event["message"].count("• Call for help") == 10
    assert f"And {count - 10} more" in request.event["message"]


@pytest.mark.slow
def test_a_post_adds_no_header_recipient_or_markup_to_a_mail(client, stream):
    with mail_server() as (host, mails):
        client.set_alert_rule(stream, "desk", f"mailto://{host}?from=alerts@town.example&to=desk@town.example")
        assert client.test_alert_rule(stream, "desk") == ""
        client.set_alert_rule(stream, "desk", triggers="call")
        client.ingest(stream, [post("elm", f"{ELM} {MEDDLING}")])
        wait_until(lambda: len(mails) == 2)
    (_, test), (recipients, mail) = mails
    assert (recipients, mail.keys()) == (["desk@town.example"], test.keys())
    assert mail["Subject"].startswith(f"[{stream}] Call for help")
    assert mail.get_content_type() == "text/plain"
    assert "12 Elm Street" in mail.get_content()


@pytest.mark.slow
@pytest.mark.parametrize("address", ["mmost://{}/token", "json://{}/", "http://{}/"])
def test_a_post_mentions_nobody_in_a_chat(client, stream, hook, address):
    client.set_alert_rule(stream, "desk", address.format(hook.host), triggers="call")
    client.ingest(stream, [post("elm", f"{ELM} {MEDDLING}")])
    [request] = wait_until(lambda: hook.requests)
    sent = request.event.get("data", request.event)
    text = sent.get("text") or sent["message"]
    assert "12 Elm Street" in text
    assert "bad.example" in text
    assert [mark for mark in ("@", "<", "&lt;", "](", "\nBcc") if mark in text] == []
    assert not [name for name in request.headers if name.lower() == "bcc"]


@pytest.mark.parametrize(
    "text",
    [
        "@all",
        "@**everyone**",
        "<!here>",
        "&lt;!here&gt;",
        "&#64;room",
        '<at user_id="all">',
        "a\nb",
        "a\u2028b",
        "\x1b[2J",
    ],
)
def test_what_a_service_would_act_on_is_changed(text):
    assert not set(harmless(text)) & set("@<>&\n\u2028\x1b")


def test_an_ordinary_text_is_left_as_it_is():
    text = "Food & water for 12 (3 kids) at #4 Mill Rd, see https://town.example/a?b=1&c=2 郑州"
    assert harmless(text) == text
