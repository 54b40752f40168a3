"""Every phone number here is fictional."""

import pytest

from crisiswire_engine.briefing.contacts import MASK, find_phones, mask_phones


@pytest.mark.parametrize(
    "phone",
    [
        "5550104477",
        "555-010-4477",
        "555.010.4477",
        "(555) 010-4477",
        "+1 (555) 010-4477",
        "+44 20 7946 0958",
        "01 99 00 12 34",
        "555-0104",
        "555 0104",
        "040-23450001",
        "13800000001",
        "138 0000 0001",
        "138-0000-0001",
        "+86 138 0000 0001",
        "１３８０００００００１",
        "（0371）66000001",
        "0371—66000001",
    ],
)
@pytest.mark.parametrize("post", ["Call {} now", "电话{}王先生", "Tel:{}.", "({}, Ana)", "联系{}人在楼顶"])
def test_phone_numbers_are_found_and_masked(post, phone):
    assert find_phones(post.format(phone)) == [phone]
    assert mask_phones(post.format(phone)) == post.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "1,200,000 evacuated and 1200000 people displaced",
        "1 200 000 evacuated",
        "转移1601000人，损失12345678元",
        "2031-07-24 22:12:05",
        "2031.07.24 and 24.07.2031 and 7/24/2031",
        "发布时间：2031-07—24 22:12",
        "from 2029-2031, 1000-2000 homes",
        "09:30-11:45 12 dead",
        "29.5912, 102.08341",
        "$15000000 in damage",
        "tolls so far: 7 9 11 15 16",
        "https://example.org/status/1234567890123",
        "call 911",
    ],
)
def test_tolls_dates_times_and_links_are_left_alone(text):
    assert mask_phones(text) == text


@pytest.mark.parametrize("gap", [" ", "/", "，", ""])
def test_numbers_in_a_row_are_told_apart(gap):
    assert find_phones(f"13800000001{gap}13900000002") == ["13800000001", "13900000002"]


def test_a_count_or_a_time_beside_a_number_is_kept():
    assert mask_phones("13800000001 5人被困") == f"{MASK} 5人被困"
    assert mask_phones("13800000001 22:12") == f"{MASK} 22:12"


def test_a_number_in_a_chat_link_is_masked():
    assert "5550104477" not in mask_phones("https://wa.me/15550104477")
