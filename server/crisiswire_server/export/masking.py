"""Taking phone numbers out of a message. It walks every field, so one added to the API is masked too."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from google.protobuf.message import Message

from crisiswire.v1.case_pb2 import Case
from crisiswire.v1.summary_pb2 import Helpline, SummaryItem
from crisiswire_engine.text.phones import find_phones

MASK = "[phone]"
IDENTIFIERS = {"stream", "id", "event", "event_id", "case_id", "post_id", "post_ids", "topic_id"}
_DIGITS = re.compile(r"\d{3}")


def without_phones[AnyMessage: Message](message: AnyMessage, readable: Iterable[str] = ()) -> AnyMessage:
    """A copy. The `readable` numbers, however a post spells them, are left as they are, as are trusted helplines."""
    masked = type(message)()
    masked.CopyFrom(message)
    parts = list(_parts(masked, in_call=False))
    trusted = [each for part, _ in parts if isinstance(part, Helpline) and part.trusted for each in part.numbers]
    listed = [each for part, _ in parts for name in ("contacts", "numbers") for each in getattr(part, name, ())]
    masker = _Masker(_keys([*readable, *trusted]), _keys(listed))
    for part, in_call in parts:
        masker.mask_fields(part, in_call)
    return masked


@dataclass(frozen=True)
class _Masker:
    readable: frozenset[str]
    listed: frozenset[str]
    """A call's or a helpline's numbers are masked wherever else they stand, however little they look like one there."""

    def mask_fields(self, message: Message, in_call: bool) -> None:
        if isinstance(message, SummaryItem):
            # A number written in groups falls apart into words, which no longer look like one.
            message.topic_words[:] = [word for word in message.topic_words if not _DIGITS.search(word)]
        for field, value in message.ListFields():
            if field.type != field.TYPE_STRING or field.name in IDENTIFIERS:
                continue
            if field.name == "contacts":
                value[:] = [each if _keys([each]) & self.readable else MASK for each in value]
            elif field.is_repeated:
                value[:] = [self._mask(text, in_call) for text in value]
            else:
                setattr(message, field.name, self._mask(value, in_call))

    def _mask(self, text: str, eager: bool) -> str:
        doubtful = [phone for phone in find_phones(text, eager=True) if eager or _key(phone.digits) in self.listed]
        pieces, position = list[str](), 0
        for start, end, digits in sorted({*doubtful, *find_phones(text, eager=False)}):
            if _key(digits) not in self.readable and end > position:
                pieces += text[position:start], MASK
                position = end
        return "".join([*pieces, text[position:]])


def _parts(message: Message, in_call: bool) -> Iterator[tuple[Message, bool]]:
    """The message and all those inside it, each with whether it belongs to a call for help or a helpline."""
    in_call = in_call or isinstance(message, Helpline | Case) or "contacts" in message.DESCRIPTOR.fields_by_name
    yield message, in_call
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for part in value if field.is_repeated else [value]:
                yield from _parts(part, in_call)


def _key(digits: str) -> str:
    """The same with or without a country code."""
    return digits[-10:]


def _keys(numbers: Iterable[str]) -> frozenset[str]:
    return frozenset(_key(phone.digits) for number in numbers for phone in find_phones(f"tel {number}", eager=True))
