"""WhatsApp's and Telegram's exports. All messages and people are fictional."""

import io
import json
import zipfile
from datetime import UTC, datetime

import pytest

from crisiswire_server.files import FileError, FilePost, SkippedRow

MOMENT = datetime(2024, 3, 14, 18, 5, tzinfo=UTC)
STARTS = [
    "14/03/2024, 18:05 - ",
    "3/14/24, 6:05\u202fPM - ",
    "14/03/24, 6:05 pm - ",
    "14.03.24, 18:05 - ",
    "14-03-2024 18:05 - ",
    "14/03/2024 à 18:05 - ",
    "14/3/24, 6:05\xa0p.\xa0m. - ",
    "14.3.2024 klo 18.05 - ",
    "14/03/24 18.05 - ",
    "2024-03-14, 6:05 p.m. - ",
    "2024-03-14 18 h 05 - ",
    "2024/3/14 下午6:05 - ",
    "14/3/2024 晚上6:05 - ",
    "2024年3月14日 18:05 - ",
    "2024. 3. 14. 오후 6:05 - ",
    "14/03/2024, 6:05 in the evening - ",
    "14.03.24, 6:05 abends - ",
    "١٤\u200f/٣\u200f/٢٠٢٤، ٦:٠٥ م - ",
    "14/03/2024, 18:05:00: ",
    "[14/03/2024, 18:05:00] ",
    "[3/14/24, 6:05:00\u202fPM] ",
    "[14.03.24, 18:05:00] ",
    "[2024/3/14 下午6:05:00] ",
    "[18:05, 14/03/2024] ",
    "[6:05 PM, 3/14/2024] ",
]


def posts(results):
    return [(post.author, post.text, post.time) for post in results if not isinstance(post, SkippedRow)]


@pytest.mark.parametrize("start", STARTS)
def test_a_whatsapp_chat_from_any_phone(read, start):
    chat = f"{start}Ann Lee: Shut: the ferry\n\n12 - Gull Street\n{start}Ann Lee left\n{start}~\u202fBo: 需要饮用水\n"
    assert posts(read(chat, "chat.txt", timezone=UTC)) == [
        ("Ann Lee", "Shut: the ferry\n12 - Gull Street", MOMENT),
        ("Bo", "需要饮用水", MOMENT),
    ]


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("Bo: <Media omitted>", None),
        ("Bo: <Medien ausgeschlossen>", None),
        ("Bo: <省略影音内容>", None),
        ("Bo: This message was deleted", None),
        ("Bo: \u200eBild weggelassen", None),
        ("Bo: \u200e<attached: 00000012-PHOTO.jpg>", None),
        ("Harbour: \u200eBo added Cy", None),
        ("Harbour: \u200e\u202a+1 555 555 0100\u202c joined using this group's invite link", None),
        ('Bo changed the subject to "Flood: help"', None),
        ("Bo: IMG-20240314-WA0001.jpg (file attached)\nOur roof", "Our roof"),
        ("Bo: Our roof \u200eimage omitted", "Our roof"),
        ("Bo: Our roof \u200e<attached: 00000012-PHOTO.jpg>", "Our roof"),
        ("Bo: Our roof <This message was edited>", "Our roof"),
        ("Bo: Our roof \u200e<This message was edited>", "Our roof"),
        ("Bo: <medic needed>", "<medic needed>"),
        ("Bo: Call \u200e555 0100 now", "Call 555 0100 now"),
        ("Bo: Trapped, call\n\u200e+1 555 555 0100", "Trapped, call\n+1 555 555 0100"),
        ('Bo "Boats" Lee: Help', "Help"),
        ("Bo : Route fermée", "Route fermée"),
    ],
)
def test_only_what_people_wrote_is_a_post(read, message, text):
    _, result = read(f"{STARTS[0]}Ann: Hello\n{STARTS[0]}{message}\n", "chat.txt", timezone=UTC)
    assert getattr(result, "text", None) == text
    assert isinstance(result, FilePost if text else SkippedRow)


@pytest.mark.parametrize("label", ["location:", "\u200eLocation:"])
def test_a_shared_location_has_its_point(read, label):
    [post] = read(f"{STARTS[0]}Bo: {label} https://maps.google.com/?q=51.5,-3.25\n", "chat.txt", timezone=UTC)
    assert post.point == (51.5, -3.25)


@pytest.mark.parametrize(
    ("options", "message"), [({"timezone": UTC}, "--day-first"), ({"date_order": "day"}, "--timezone")]
)
def test_what_a_chat_leaves_open_is_asked(read, options, message):
    with pytest.raises(FileError, match=message):
        read("03/04/24, 18:05 - Bo: Shut\n", "chat.txt", **options)


def test_a_chat_is_read_from_its_archive(read):
    def archive(*names):
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
            for name in names:
                packed.writestr(name, f"{STARTS[0]}Bo: Shut\n")
        return content.getvalue()

    assert posts(read(archive("roof.jpg", "_chat.txt"), "chat.zip", timezone=UTC)) == [("Bo", "Shut", MOMENT)]
    with pytest.raises(FileError, match="unpack it"):
        read(archive("one.txt", "two.txt"), "chats.zip")


def test_a_log_with_times_is_no_chat(read):
    lines = [STARTS[0] + text for text in ("Ferry shut", "Road shut", "Note: wet")]
    assert [post.text for post in read("\n".join(lines), "log.txt")] == lines


def test_telegram_chats_keep_their_messages_apart(read):
    base = {"id": 1, "type": "message", "date": "2024-03-14T19:05:00", "date_unixtime": "1710439500", "from_id": "u1"}
    messages = [
        base | {"from": "Ann", "text": [{"type": "bold", "text": "Shut:"}, " the ferry"]},
        base | {"id": 2, "type": "service", "text": ""},
        base | {"id": 3, "text": "", "photo": "a.jpg"},
        base | {"id": 4, "from": None, "text": "", "location_information": {"latitude": 51.5, "longitude": -3.25}},
    ]
    chats = [{"id": number, "type": "private_group", "name": "Harbour", "messages": messages} for number in (7, 8)]
    export = {"about": "Here is the data", "chats": {"list": [*chats, chats[0] | {"id": 9, "messages": []}]}}
    results = read(json.dumps(export, indent=1), "result.json")
    assert posts(results) == [("Ann", "Shut: the ferry", MOMENT), ("u1", "location: 51.5, -3.25", MOMENT)] * 2
    assert [(post.id, post.point) for post in results if isinstance(post, FilePost)][1:3] == [
        ("7/4", (51.5, -3.25)),
        ("8/1", None),
    ]
