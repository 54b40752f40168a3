"""A message in words, for chat, mail and push."""

import re
from collections import Counter
from collections.abc import Iterator

from google.protobuf.timestamp_pb2 import Timestamp

from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1.post_pb2 import LANGUAGE_CHINESE
from crisiswire.v1.summary_pb2 import CHANGE_KIND_ENDED, Facility
from crisiswire_server.export.document import one_line, with_answers
from crisiswire_server.export.entries import Entries, Entry
from crisiswire_server.export.masking import without_phones
from crisiswire_server.export.wording import Words, words_in

MOST_SHOWN, QUOTED_IN_A_DIGEST = 10, 280
_WORDS = {
    "TRIGGER_CALL": ("calls", "求助"),
    "TRIGGER_FIGURE": ("figures", "数字"),
    "TRIGGER_STATUS": ("statuses", "设施状态"),
    "TRIGGER_DENIAL": ("denials", "辟谣"),
    "TRIGGER_SILENCE": ("sources", "来源"),
    "test": ("Test alert", "测试提醒"),
    "works": ("This destination works.", "此接收地址可用。"),
    "digest": ("{:,} alerts", "{:,} 条提醒"),
    "more": ("And {:,} more, which the stream's page shows.", "另有 {:,} 条，请查看信息流页面。"),
    "fresh plea": ("Fresh plea in a resolved case", "已解决的工单再次求助"),
    "withdrawn": ("{} no longer stands", "{} 已不再有效"),
    "erased": ("Its post has been erased.", "相关帖子已删除。"),
    "silent": ("Gone silent", "来源中断"),
    "heard": ("Sending again", "来源恢复"),
    "whole stream": ("the whole stream", "整个信息流"),
    "silent since": ("{}: silent from {}", "{}：自 {} 起中断"),
}
_LOOK_ALIKES = str.maketrans({"@": "＠", "<": "‹", ">": "›", "`": "'", "|": "¦"})
_ENTITY = re.compile(r"&(?=#?\w+;)")


def finished(message: pb.AlertMessage, rule: pb.AlertRule) -> pb.AlertMessage:
    """A copy as it is sent: masked first, so that cutting a text cannot leave part of a number."""
    done = pb.AlertMessage()
    done.CopyFrom(message)
    if not rule.show_phones:
        _mask(done)
    words = words_in(rule.language)
    words.update({key: both[rule.language == LANGUAGE_CHINESE] for key, both in _WORDS.items()})
    done.title = harmless(f"[{done.stream}] {_title(done, words)}")
    done.text = "\n".join(map(harmless, _lines(done, words)))
    return done


def harmless(text: str) -> str:
    """One line that no chat service takes for a mention, a tag, a hidden passage or a link under other words."""
    return _ENTITY.sub("＆", one_line(text)).translate(_LOOK_ALIKES).replace("](", "] (")


def _mask(message: pb.AlertMessage) -> None:
    """Together, so that a call's number is known wherever else it stands. A source is named by the rule."""
    quoting = [alert for alert in message.alerts if not alert.HasField("silence")]
    for alert, masked in zip(quoting, without_phones(pb.AlertMessage(alerts=quoting)).alerts, strict=True):
        alert.CopyFrom(masked)


def _title(message: pb.AlertMessage, words: Words) -> str:
    if (count := len(message.alerts) + message.unlisted_count) == 1 and message.alerts:
        return _subject(message.alerts[0], words)
    counts = Counter(alert.trigger for alert in message.alerts)
    counts += Counter({pb.TRIGGER_CALL: len(message.unlisted_case_ids)})
    parts = (words["pair"].format(words.name(pb.Trigger, each), f"{n:,}") for each, n in sorted(counts.items()))
    return words["remarked"].format(words["digest"].format(count), words["and"].join(parts))


def _subject(alert: pb.Alert, words: Words) -> str:
    """What it is, with no word from a post."""
    change = alert.change
    match alert.trigger:
        case pb.TRIGGER_CALL:
            kinds = Entries(words, _time).need(alert.call, "", "").heading
            call = words["fresh plea" if alert.fresh_plea else "call"]
            return words["pair"].format(call, kinds) if alert.call.kinds else call
        case pb.TRIGGER_FIGURE:
            figure = Entries(words, _time).figure(change.figure).heading
            if change.kind == CHANGE_KIND_ENDED:
                return words["withdrawn"].format(figure)
            was = words["was"].format(change.earlier_value)
            return words["remarked"].format(figure, was) if change.earlier_value else figure
        case pb.TRIGGER_STATUS:
            state = words.name(Facility, change.status.facility, "_UP" if change.status.state.up else "_DOWN")
            return words["pair"].format(words.name(Facility, change.status.facility), state)
        case pb.TRIGGER_DENIAL:
            return words["denial"]
        case pb.TRIGGER_SILENCE:
            return words["heard" if alert.silence.ended else "silent"]
    return words["test"]


def _lines(message: pb.AlertMessage, words: Words) -> Iterator[str]:
    calls = [alert for alert in message.alerts if alert.trigger == pb.TRIGGER_CALL]
    others = [alert for alert in message.alerts if alert.trigger != pb.TRIGGER_CALL]
    others.sort(key=lambda alert: alert.trigger == pb.TRIGGER_STATUS)
    shown, count = [*calls[:MOST_SHOWN], *others[:MOST_SHOWN]], len(message.alerts) + message.unlisted_count
    for alert in shown:
        yield from [f"• {_subject(alert, words)}"] * (count > 1)
        yield from _particulars(alert, words, QUOTED_IN_A_DIGEST if count > 1 else None)
        yield ""
    if count > len(shown):
        yield words["more"].format(count - len(shown))
    if any(alert.HasField("call") or alert.HasField("change") for alert in shown):
        yield words["caution"]
    yield f"{_time(message.create_time)} · {message.id}"


def _particulars(alert: pb.Alert, words: Words, most: int | None) -> Iterator[str]:
    if alert.trigger == pb.TRIGGER_SILENCE:
        source = alert.silence.source or words["whole stream"]
        yield words["silent since"].format(source, _time(alert.silence.start_time))
    elif alert.erased:
        yield " · ".join([words["erased"], *(_entry(alert, words).remarks if alert.HasField("call") else ())])
    elif alert.trigger:
        entry = _entry(alert, words)
        name = [entry.heading] * (alert.trigger == pb.TRIGGER_STATUS)
        event = [words["pair"].format(words["event"].lower(), alert.event_name)] * bool(alert.event_name)
        if details := [*event, *name, *entry.remarks]:
            yield " · ".join(details)
        for said in (each for each in with_answers([entry]) if each.text):
            quote = f"“{said.text[:most].rstrip('0123456789,.')}…”" if most and said.text[most:] else f"“{said.text}”"
            role = words["pair"].format(said.heading, quote) if alert.trigger == pb.TRIGGER_DENIAL else quote
            yield " · ".join(filter(None, [role, said.mark, said.time]))
    else:
        yield words["works"]


def _entry(alert: pb.Alert, words: Words) -> Entry:
    write, change = Entries(words, _time), alert.change
    match alert.trigger:
        case pb.TRIGGER_CALL:
            return write.need(alert.call, "", "")
        case pb.TRIGGER_FIGURE:
            return write.figure(change.figure)
        case pb.TRIGGER_STATUS:
            return write.status(change.status)
    return write.rumour(change.rumour)


def _time(time: Timestamp) -> str:
    return f"{time.ToDatetime().isoformat(' ', 'minutes')} UTC"
