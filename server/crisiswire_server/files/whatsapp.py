"""WhatsApp's exported chats. Each phone writes dates, times and notices in its own language."""

import re
import unicodedata
from collections.abc import Iterator

from .options import ReadOptions
from .records import BadRow, Record, Row, SkippedRow
from .source import MAX_RECORD_CHARACTERS, OVERLONG_LINE, UNDECODABLE, damage

_DATE = r"\d{1,4}(?:[./-] ?|年)\d\d?(?:[./-] ?|月)\d{1,4}[.日]?"
_CLOCK = r"\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_WORDS = r"[^\d\[\]:–-]{0,20}?"
_STAMP = rf"(?:{_DATE}{_WORDS}{_CLOCK}{_WORDS}|{_WORDS}{_CLOCK}{_WORDS}, {_DATE})"
# iPhones and pasted messages have brackets, Android has a dash, and older iPhones have a colon.
_START = re.compile(rf"\[({_STAMP})\] ?|(?=\d)({_STAMP})(?: [–-]|:) ")
# A colon between quotation marks is in the group's new name.
_AUTHOR = re.compile(r'((?:[^:："“”«„]|["“«„][^:："“”«»„]*+["”»“]){1,80}?)(?: ?:(?: |$)|：)')
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_FROM_WHATSAPP = "\u200e"
_JOINING_WORDS = re.compile(r"[,،，]|\b(?:à|às|a las|at|um|om|kl|klo|uhr|г|น)\b\.?", re.IGNORECASE)
_MORNING = re.compile(
    r"a\.? ?m\.?|vorm\.?|morgens|vormittags|in the morning|da (?:manhã|madrugada)|de la (?:mañana|madrugada)"
    r"|오전|午前|ص|öö|fm|pagi|pg|sa|ق\.ظ\.?"
)
_AFTERNOON = re.compile(
    r"p\.? ?m\.?|nachm\.?|(?:nach)?mittags|abends|in the (?:afternoon|evening)|noon|da (?:tarde|noite)"
    r"|de la (?:tarde|noche)|오후|午後|م|ös|em|sore|ptg|ch|ب\.ظ\.?"
)
_NIGHT = re.compile(r"at night|night|nachts|midnight")

_ENCRYPTED = r"end-to-end|ende-zu-ende|extremo a extremo|bout en bout|ponta a ponta|端到端|端對端"
_NOTICE = re.compile(
    r"<[^<>]*(?:omit|omis|omess|m[eéií]di(?:a|as|en|os)\b|medya|ocult|anexo|anexado|adjunto|anhang|attached|allegato"
    r"|jointe|省略|略去|忽略|附件|媒体|媒體|файл|メディア|미디어|الوسائط|मीडिया)[^<>]*>"
    r"|[\w -]+\.\w{3,4} [(（][^()]{2,30}[)）]|(?:image|video|audio|sticker|gif|document|contact card) omitted|null"
    r"|missed (?:voice|video) call|waiting for this message|(?:this message was|you) deleted(?: this message)?\.?"
    r"|se eliminó este mensaje\.?|eliminaste este mensaje\.?|diese nachricht wurde gelöscht\.?|mensagem apagada"
    r"|ce message a été supprimé\.?|pesan ini (?:telah )?dihapus|[这此]条?(?:消息|信息|訊息)已被?[删刪]除。?"
    rf"|(?:messages|nachrichten|los mensajes|les messages|as mensagens) .{{0,60}}(?:{_ENCRYPTED}).*",
    re.IGNORECASE,
)
_EDITED = re.compile(r"<[^<>]{0,40}(?:edit|bearbeitet|modifi|bewerkt|编辑|編輯|измен)[^<>]{0,20}>$", re.IGNORECASE)
_LOCATION = re.compile(r"https://maps\.(?:google|apple)\.com/(?:maps)?\?(?:q|ll)=(-?[\d.]+)(?:,|%2C)(-?[\d.]+)")


def is_chat(first_lines: list[str]) -> bool:
    """A log whose lines merely start with a time is no chat: its lines would pass for notices."""
    filled = [line for line in first_lines if line.strip()]
    starts = [start for line in filled if (start := _split(line))]
    if not any(map(_split, filled[:3])):
        return False
    signed = sum(bool(_AUTHOR.match(rest)) for _, rest in starts)
    return 2 * signed >= len(starts) or bool(re.search(f"{_ENCRYPTED}|whatsapp", starts[0][1], re.IGNORECASE))


def chat_records(lines: Iterator[str], options: ReadOptions) -> Iterator[Record]:
    first, stamp, held, length = 0, "", [""], 0
    for number, line in enumerate(lines, 1):
        if start := _split(line):
            if first:
                yield _message(first, stamp, held, options)
            first, stamp, held, length = number, start[0], [start[1]], 0
        elif first:
            length += len(line) + 1
            held.append(line)
            if length > MAX_RECORD_CHARACTERS:
                held = [OVERLONG_LINE]
        elif line.strip():
            yield BadRow(number, "stands before the chat's first message")
    if first:
        yield _message(first, stamp, held, options)


def _split(line: str) -> tuple[str, str] | None:
    """The date and time that start a message, and the rest of its line."""
    line = line.replace("\u200f", "").lstrip(" \t\u200e")
    start = _START.match(line[:100].replace("\xa0", " "))
    return (start[1] or start[2], line[start.end() :]) if start else None


def _message(line: int, stamp: str, lines: list[str], options: ReadOptions) -> Record:
    whole = "\n".join(lines)
    if UNDECODABLE in whole:
        return BadRow(line, damage(whole))
    if not (signed := _AUTHOR.match(lines[0].replace("\xa0", " "))):
        return SkippedRow(line, "a notice from WhatsApp")
    body = whole[signed.end() :].strip()
    location = _LOCATION.search(body)
    if not (text := "\n".join(filter(None, map(_own_words, body.split("\n"))))):
        return SkippedRow(line, "a notice from WhatsApp, or an attachment with no text")
    author = " ".join(_MARKS.sub("", signed[1]).lstrip("~").split())
    fields = {"text": text, "time": _time(stamp, options), "author": author}
    return Row(line, fields | {"latitude": location[1], "longitude": location[2]} if location else fields)


def _own_words(line: str) -> str:
    """An iPhone marks whatever WhatsApp wrote. The same mark may stand before a number or a mention in a message."""
    own, mark, added = line.rpartition(_FROM_WHATSAPP)
    added = _MARKS.sub("", added).strip()
    is_whole_line = line.lstrip().startswith(_FROM_WHATSAPP) and not re.match("\u200e+[@+0-9]", line.lstrip())
    if mark and not _LOCATION.search(line) and (is_whole_line or _is_notice(added)):
        line = "" if is_whole_line else own
    line = _MARKS.sub("", line).strip()
    return "" if _is_notice(line) else _EDITED.sub("", line).strip()


def _is_notice(text: str) -> bool:
    return len(text) < 300 and bool(_NOTICE.fullmatch(text))


def _time(stamp: str, options: ReadOptions) -> str:
    """Respelled for the reader of times, which asks for whatever is left open."""
    stamp = unicodedata.normalize("NFKC", _MARKS.sub("", stamp))
    stamp = re.sub(r"\d", lambda digit: str(int(digit[0])), stamp)
    date = re.match(_DATE, stamp) if re.match(rf"{_DATE}(?![\d:]){_WORDS}{_CLOCK}", stamp) else None
    date = date or re.search(rf"(?<= ){_DATE}$", stamp)
    rest = stamp.replace(date[0], " ", 1) if date else ""
    if not date or not (clock := re.search(_CLOCK, rest)):
        return stamp
    first, second, third = re.findall(r"\d+", date[0])
    if len(first) < 4 and options.date_order != "year":
        third = third.rjust(3, "0").rjust(4, "2")
        # No country writes the month first with dots.
        if "." in date[0] and options.date_order is None:
            first, third = third, first
    hour, *minutes = re.findall(r"\d+", clock[0])
    words = _JOINING_WORDS.sub("", rest.replace(clock[0], " ")).strip().lower()
    if _NIGHT.fullmatch(words):
        words = "pm" if 6 <= int(hour) < 12 else "am"
    words = "am" if _MORNING.fullmatch(words) else "pm" if _AFTERNOON.fullmatch(words) else words
    return f"{first}/{second}/{third} {':'.join([hour, *minutes])} {words}".strip()
