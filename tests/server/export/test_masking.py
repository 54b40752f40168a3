"""Every phone number here is fictional."""

import json

import pytest

from crisiswire.v1 import summary_pb2 as pb
from crisiswire_server.export import export_briefing
from crisiswire_server.export.masking import without_phones

DOUBTFUL = "楼顶5550101人被困"


def saying(text, **others):
    return pb.Summary(items=[pb.SummaryItem(text=text)], **others)


def test_a_doubtful_number_is_masked_in_a_call_and_stays_in_a_line():
    masked = without_phones(saying(DOUBTFUL, needs=[pb.Need(text="楼顶5550102人被困，共1200000人")]))
    assert masked.needs[0].text == "楼顶[phone]人被困，共1200000人"
    assert masked.items[0].text == DOUBTFUL


def test_a_calls_contact_is_masked_wherever_it_stands():
    masked = without_phones(saying(DOUBTFUL, needs=[pb.Need(contacts=["555-0101"])]))
    assert (masked.items[0].text, masked.needs[0].contacts) == ("楼顶[phone]人被困", ["[phone]"])


def test_readable_numbers_stay_in_any_spelling():
    masked = without_phones(saying("Ring (713) 555-0101 or 713 555 0102"), readable=["+1 713.555.0101"])
    assert masked.items[0].text == "Ring (713) 555-0101 or [phone]"


@pytest.mark.parametrize(("trusted", "shown"), [(True, "713-555-0101"), (False, "[phone]")])
def test_only_a_trusted_helpline_is_readable(trusted, shown):
    helpline = pb.Helpline(numbers=["713-555-0101", "911"], trusted=trusted)
    masked = without_phones(saying("Hotline 713-555-0101", events=[pb.Event(helplines=[helpline])]))
    assert masked.events[0].helplines[0].numbers == [shown, "911"]
    assert masked.items[0].text == f"Hotline {shown}"


def test_json_escapes_the_controls_that_a_terminal_obeys():
    controls = "".join(
        map(chr, [*range(0x7F, 0xA0), 0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])
    )
    request = pb.ExportBriefingRequest(format=pb.EXPORT_FORMAT_JSON)
    text = export_briefing(saying(f"水\\{controls}\x1b"), request).content.decode()
    assert not set(text) & {*controls, "\x1b"}
    assert "水" in text
    assert json.loads(text)["items"][0]["text"] == f"水\\{controls}\x1b"
