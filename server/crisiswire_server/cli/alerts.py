"""`crisiswire alerts`."""

import asyncio
import sys
from collections.abc import Iterator
from typing import Any

import click
from google.protobuf.duration_pb2 import Duration

from crisiswire import Client
from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1.summary_pb2 import NeedKind
from crisiswire_server.cli.client_options import Command, ListingGroup, client_options, with_flags
from crisiswire_server.cli.query_options import choice_of, duration, format_option
from crisiswire_server.cli.terminal import counted, joined, label, local_time, note, show, show_json


def rule_options(command: Command) -> Command:
    return with_flags(
        command,
        click.option("--on", "triggers", type=choice_of(pb.Trigger), multiple=True, help="Repeatable. Default: all."),
        click.option("--kind", "kinds", type=choice_of(NeedKind), multiple=True, help="Only calls for one of these."),
        click.option("--place", default="", help="Only calls in this place, or with these words."),
        click.option("--min-urgency", type=click.FloatRange(0, 1), default=0, help="Only calls this urgent."),
        click.option("--silence", type=duration, metavar="AGE", help="Tell when nothing arrives for so long: 30m."),
        click.option("--source", "sources", multiple=True, metavar="NAME", help="An author or a host to watch so."),
        click.option("--max-age", type=duration, metavar="AGE", help="Ignore posts that arrive later than this: 1d."),
        click.option("--digest-interval", type=duration, metavar="AGE", help="Between digests in a surge."),
        click.option("--show-phones", is_flag=True, help="Do not mask phone numbers."),
        click.option("--language", type=click.Choice(["en", "zh"]), help="Of the alerts' own words."),
    )


@click.group(cls=ListingGroup)
def alerts() -> None:
    """Send a stream's news to webhooks, chat, mail and push. With no command, list a stream's rules."""


@alerts.command("list")
@click.argument("stream")
@format_option
@client_options()
def list_rules(client: Client, stream: str, style: str) -> None:
    """List the rules, and the messages that are failing."""
    rules = client.alert_rules(stream)
    for rule in rules:
        show_json(rule) if style == "json" else show(_summary(rule), *_delivery(rule.delivery))
    if not rules:
        note(f"{stream} has no rules; `crisiswire alerts set` adds one.")


@alerts.command("set")
@click.argument("stream")
@click.argument("name")
@click.argument("destination", default="")
@rule_options
@click.option("--catch-up", is_flag=True, help="Also send the calls that are open already.")
@click.option("--secret", envvar="CRISISWIRE_WEBHOOK_SECRET", default="", show_envvar=True, help="Or one is made.")
@format_option
@client_options()
def set_rule(client: Client, stream: str, name: str, destination: str, style: str, **options: Any) -> None:
    """Add the rule NAME, or replace it whole.

    DESTINATION is an http or https address for signed webhooks, or an Apprise address such as ntfys://HOST/TOPIC.
    Give - to have it read from standard input, where other users cannot see it. Without one, a rule keeps its own.
    """
    if destination == "-" and not (destination := sys.stdin.readline().strip()):
        raise ValueError("standard input has no destination")
    answer = client.set_alert_rule(stream, name, destination, **options)
    if style == "json":
        show_json(answer)
    else:
        show(_summary(answer.rule), *[f"Its secret, which is shown only now: {answer.secret}"] * bool(answer.secret))


@alerts.command()
@click.argument("stream")
@click.argument("name")
@client_options()
def test(client: Client, stream: str, name: str) -> None:
    """Send a test alert now."""
    if error := client.test_alert_rule(stream, name):
        raise ValueError(f"the test alert was not delivered: {error}")
    show("The destination took the test alert.")


@alerts.command()
@click.argument("stream")
@click.argument("name")
@client_options()
def delete(client: Client, stream: str, name: str) -> None:
    """Erase a rule, and what it has not delivered."""
    client.delete_alert_rule(stream, name)
    show(f"Erased {name}.")


@alerts.command()
@click.argument("stream")
@rule_options
@client_options(connect_seconds=120)
def listen(client: Client, stream: str, **options: Any) -> None:
    """Print alerts here until stopped, through a webhook of this command's own. The server must be on this machine.

    It begins with the calls that are open already. The stream is created if there is none.
    """
    from crisiswire_server.cli.listening import print_alerts

    asyncio.run(print_alerts(client, stream, options))


def _summary(rule: pb.AlertRule) -> str:
    details = joined(
        rule.service,
        f"on {', '.join(label(pb.Trigger, each) for each in rule.triggers)}",
        f"calls for {', '.join(label(NeedKind, each) for each in rule.kinds)}" * bool(rule.kinds),
        f"calls in {rule.place}" * bool(rule.place),
        f"urgency from {rule.min_urgency:g}" * bool(rule.min_urgency),
        f"{', '.join(rule.sources) or 'the stream'} silent for {_length(rule.silence)}" * rule.HasField("silence"),
        f"posts up to {_length(rule.max_age)} old",
        "phones shown" * rule.show_phones,
    )
    return f"{rule.name}: {details}"


def _delivery(report: pb.DeliveryReport) -> Iterator[str]:
    yield "    " + joined(
        f"{counted(report.delivered_count, 'message')} delivered",
        f"the last at {local_time(report.deliver_time)}" * bool(report.delivered_count),
        f"{counted(report.waiting_count, 'alert')} waiting" * bool(report.waiting_count),
        f"{counted(report.abandoned_count, 'message')} GIVEN UP" * bool(report.abandoned_count),
    )
    for each in report.failing:
        tries = counted(each.attempt_count, "attempt"), f"next at {local_time(each.retry_time)}"
        yield "    " + joined(f"FAILING: {each.error}", each.id, f"made {local_time(each.create_time)}", *tries)


def _length(length: Duration) -> str:
    return str(length.ToTimedelta()).removesuffix(", 0:00:00")
