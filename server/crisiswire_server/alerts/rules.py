"""Checking a rule, and filling in its defaults."""

import re
from datetime import timedelta

from crisiswire.limits import MAX_ALERT_SOURCES, MAX_AUTHOR_BYTES, MAX_QUERY_CHARACTERS
from crisiswire.v1 import alert_pb2 as pb
from crisiswire_server.api.validation import check_count, check_language
from crisiswire_server.cases.reading import kinds_of
from crisiswire_server.errors import invalid

NAME = re.compile(r"[\w.-]{1,64}")
SHORTEST, LONGEST = timedelta(seconds=0.1), timedelta(days=100 * 366)
MAX_AGE = timedelta(days=1)
WEBHOOK_INTERVAL, PEOPLES_INTERVAL = timedelta(seconds=0.5), timedelta(seconds=30)
LONGEST_INTERVAL = timedelta(days=1)


def check_rule_name(name: str) -> None:
    """The name is not quoted, since it may be a destination that was given in its place."""
    if not NAME.fullmatch(name):
        raise invalid("a rule's name must be 1 to 64 letters, digits, dots, dashes and underscores")


def check_rule(rule: pb.AlertRule) -> None:
    check_rule_name(rule.name)
    check_language(rule.language)
    kinds_of(rule.kinds)
    if unknown := set(rule.triggers) - set(pb.Trigger.values()[1:]):
        raise invalid(f"there is no trigger {min(unknown)}")
    if not 0 <= rule.min_urgency <= 1:
        raise invalid("min_urgency must be from 0 to 1")
    check_count("the place's length", len(rule.place), MAX_QUERY_CHARACTERS)
    check_count("the number of sources", len(rule.sources), MAX_ALERT_SOURCES)
    if not all(source.strip() and len(source.encode()) <= MAX_AUTHOR_BYTES for source in rule.sources):
        raise invalid(f"a source's name must have from 1 to {MAX_AUTHOR_BYTES} bytes")
    for field, longest in ("silence", LONGEST), ("max_age", LONGEST), ("digest_interval", LONGEST_INTERVAL):
        seconds = getattr(rule, field).ToNanoseconds() / 1e9
        if rule.HasField(field) and not SHORTEST.total_seconds() <= seconds <= longest.total_seconds():  # type: ignore[arg-type]
            raise invalid(f"{field} must be from 0.1 to {longest.total_seconds():,.0f} seconds")
    if not rule.HasField("silence") and (rule.sources or pb.TRIGGER_SILENCE in rule.triggers):
        raise invalid("to watch for a silent source, set how long a silence may last")
    if rule.triggers and rule.HasField("silence") and pb.TRIGGER_SILENCE not in rule.triggers:
        raise invalid("the rule sets how long a silence may last, but silence is not among its triggers")
    if rule.triggers and (rule.kinds or rule.place or rule.min_urgency) and pb.TRIGGER_CALL not in rule.triggers:
        raise invalid("kinds, place and urgency narrow the calls, but calls are not among the rule's triggers")


def completed(given: pb.AlertRule, service: str, *, is_webhook: bool) -> pb.AlertRule:
    rule = pb.AlertRule(max_age=MAX_AGE, digest_interval=WEBHOOK_INTERVAL if is_webhook else PEOPLES_INTERVAL)  # type: ignore[arg-type]
    for field in "max_age", "digest_interval":
        if given.HasField(field):
            rule.ClearField(field)
    rule.MergeFrom(given)
    rule.DiscardUnknownFields()
    rule.ClearField("delivery")
    every = [each for each in pb.Trigger.values()[1:] if each != pb.TRIGGER_SILENCE or given.HasField("silence")]
    rule.triggers[:], rule.kinds[:] = sorted(set(given.triggers or every)), sorted(set(given.kinds))
    rule.sources[:] = dict.fromkeys(source.strip() for source in given.sources)
    rule.place, rule.service = given.place.strip(), service
    return rule
