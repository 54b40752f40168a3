"""Taking phone numbers out of a message. It walks every field, so one added to the API is masked too."""

import re

from crisiswire_engine.briefing.contacts import MASK, mask_phones
from google.protobuf.message import Message

from crisiswire.v1.summary_pb2 import Need, SummaryItem

IDENTIFIERS = {"stream", "post_id", "post_ids", "topic_id"}
_DIGITS = re.compile(r"\d{3}")


def without_phones[AnyMessage: Message](message: AnyMessage) -> AnyMessage:
    masked = type(message)()
    masked.CopyFrom(message)
    _mask(masked)
    return masked


def _mask(message: Message) -> None:
    if isinstance(message, SummaryItem):
        # A number written in groups falls apart into words, which no longer look like one.
        message.topic_words[:] = [word for word in message.topic_words if not _DIGITS.search(word)]
    for field, value in message.ListFields():
        if field.type == field.TYPE_MESSAGE:
            for part in value if field.is_repeated else [value]:
                _mask(part)
        elif field.type == field.TYPE_STRING and field.name not in IDENTIFIERS:
            if field.is_repeated:
                value[:] = [mask_phones(text) for text in value]
            else:
                setattr(message, field.name, mask_phones(value))
    if isinstance(message, Need):
        message.contacts[:] = [MASK] * len(message.contacts)
