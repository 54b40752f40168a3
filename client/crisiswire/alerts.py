"""The methods that manage a stream's rules for alerts. Each needs the admin scope."""

from collections.abc import Sequence
from datetime import timedelta

from crisiswire.arguments import enum_value, several
from crisiswire.calls import Caller, one_answer
from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1.post_pb2 import Language
from crisiswire.v1.summary_pb2 import NeedKind


@one_answer
def set_alert_rule(
    caller: Caller,
    stream: str,
    name: str,
    destination: str = "",
    *,
    triggers: Sequence[str | int] = (),
    kinds: Sequence[str | int] = (),
    place: str = "",
    min_urgency: float = 0,
    silence: timedelta | None = None,
    sources: Sequence[str] = (),
    max_age: timedelta | None = None,
    digest_interval: timedelta | None = None,
    show_phones: bool = False,
    language: str | int | None = None,
    secret: str = "",
    catch_up: bool = False,
) -> pb.SetAlertRuleResponse:
    """Adds a rule, or replaces it whole. The answer holds a new webhook's `secret`, which is never shown again.

    `destination` is an http or https address, or an Apprise one. Without it, a rule keeps the one that it has.
    """
    rule = pb.AlertRule(
        name=name,
        triggers=[enum_value(pb.Trigger, each) for each in several(triggers)],
        kinds=[enum_value(NeedKind, each) for each in several(kinds)],
        place=place,
        min_urgency=min_urgency,
        silence=silence,  # type: ignore[arg-type]
        sources=several(sources),
        max_age=max_age,  # type: ignore[arg-type]
        digest_interval=digest_interval,  # type: ignore[arg-type]
        show_phones=show_phones,
        language=enum_value(Language, language),
    )
    request = pb.SetAlertRuleRequest(
        stream=stream, rule=rule, destination=destination, secret=secret, catch_up=catch_up
    )
    response: pb.SetAlertRuleResponse = caller.ask(request)
    return response


@one_answer
def alert_rules(caller: Caller, stream: str) -> list[pb.AlertRule]:
    """Each one's `delivery` counts what was delivered, and lists what is failing."""
    return list(caller.ask(pb.ListAlertRulesRequest(stream=stream)).rules)


@one_answer
def delete_alert_rule(caller: Caller, stream: str, name: str) -> None:
    caller.ask(pb.DeleteAlertRuleRequest(stream=stream, name=name))


@one_answer
def test_alert_rule(caller: Caller, stream: str, name: str) -> str:
    """Sends a test message. Returns why it was not delivered, or nothing."""
    return str(caller.ask(pb.TestAlertRuleRequest(stream=stream, name=name)).error)


class AlertCalls:
    set_alert_rule = set_alert_rule
    alert_rules = alert_rules
    delete_alert_rule = delete_alert_rule
    test_alert_rule = test_alert_rule
