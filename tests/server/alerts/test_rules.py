"""Setting rules, through the SDK and the command line."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from alerting import failing, post
from crisiswire import InvalidArgumentError, NotFoundError, ResourceExhaustedError
from crisiswire.limits import MAX_ALERT_RULES
from crisiswire_server.alerts.destination import Destination
from crisiswire_server.cli import commands
from crisiswire_server.errors import ServiceError
from dispatching import ELM
from receivers import free_port

HOUR = timedelta(hours=1)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"destination": ""}, "give its destination"),
        ({"destination": "hunter2"}, "neither an http"),
        ({"destination": "nosuch://hunter2@127.0.0.1"}, "neither an http"),
        ({"destination": "http://ann:hunter2@"}, "not a whole"),
        ({"destination": "http://127.0.0.1:hunter2/"}, "not a whole"),
        ({"destination": "http://127.0.0.1/hunter2\r\nX: y"}, "line break"),
        ({"destination": "json://127.0.0.1/", "secret": "hunter2"}, "takes no secret"),
        ({"secret": "whsec_hunter2"}, "24 to 64 bytes"),
        ({"name": "ntfys://hunter2"}, "name must be"),
        ({"triggers": [9]}, "no trigger 9"),
        ({"kinds": [99]}, "no kind"),
        ({"min_urgency": float("nan")}, "from 0 to 1"),
        ({"triggers": "silence"}, "how long a silence"),
        ({"sources": "gauge"}, "how long a silence"),
        ({"sources": [" "], "silence": HOUR}, "source's name"),
        ({"silence": -HOUR}, "silence must be"),
        ({"max_age": timedelta(0)}, "max_age must be"),
        ({"triggers": "call", "silence": HOUR}, "not among its triggers"),
        ({"triggers": "figure", "place": "Houston"}, "narrow the calls"),
    ],
)
def test_a_bad_rule_is_refused_without_quoting_its_secrets(client, stream, hook, given, cause):
    with pytest.raises(InvalidArgumentError, match=cause) as refused:
        client.set_alert_rule(stream, **{"name": "desk", "destination": hook.url} | given)
    assert "hunter2" not in str(refused.value)
    assert client.alert_rules(stream) == []


def test_rules_are_limited_and_need_their_stream(client, stream, hook):
    for number in range(MAX_ALERT_RULES):
        client.set_alert_rule(stream, f"rule-{number}", hook.url)
    with pytest.raises(ResourceExhaustedError):
        client.set_alert_rule(stream, "another", hook.url)
    client.set_alert_rule(stream, "rule-0", show_phones=True)
    for call in client.delete_alert_rule, client.test_alert_rule:
        with pytest.raises(NotFoundError, match="no rule 'another'"):
            call(stream, "another")
    with pytest.raises(NotFoundError, match="no stream"):
        client.set_alert_rule(f"{stream}-mistyped", "desk", hook.url)


def test_a_chats_own_https_address_is_sent_in_its_format():
    slack = Destination.from_request("https://hooks.slack.com/services/T0000/B0000/fictional", "")
    assert (slack.service, slack.secret) == ("Slack", "")
    assert "fictional" not in repr(slack)


def test_a_destination_cannot_read_the_servers_files(tmp_path):
    from crisiswire_server.alerts.notifier import _plugin

    (template := tmp_path / "private.json").write_text("{}")
    try:
        readable = [bool(each) for each in _plugin(f"slack://T0000/B0000/fictional?template={template}").template]
    except ServiceError:
        readable = []
    assert not any(readable)


@pytest.mark.slow
def test_the_command_line_sets_tests_lists_and_deletes(server, client, stream, hook):
    def run(*arguments, **options):
        return CliRunner().invoke(commands, ["alerts", *arguments, "--server", server.address], **options)

    made = run("set", stream, "desk", "-", "--on", "call", "--kind", "rescue", input=f"{hook.url}/hunter2\n").stdout
    assert "desk: webhook to 127.0.0.1 · on call · calls for rescue" in made
    assert "whsec_" in made
    assert run("test", stream, "desk").exit_code == 0
    assert hook.requests[0].path == "/hook/hunter2"

    run("set", stream, "desk", f"http://ann:hunter2@127.0.0.1:{free_port()}/", "--on", "call")
    tested = run("test", stream, "desk")
    assert (tested.exit_code, "no connection could be made" in tested.stderr) == (1, True)
    client.ingest(stream, [post("elm", ELM)])
    [message] = failing(client, stream)
    listed, as_json = run(stream).stdout, run(stream, "--format", "json").stdout
    assert f"FAILING: no connection could be made · {message.id}" in listed
    assert json.loads(as_json)["delivery"]["waitingCount"] == "1"
    assert not [word for word in ("hunter2", "whsec_") if word in listed + as_json + tested.output]
    assert run("delete", stream, "desk").exit_code == 0
    assert "has no rules" in run(stream).stderr
