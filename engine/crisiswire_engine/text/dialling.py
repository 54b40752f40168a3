"""Whether some groups of digits are a phone number.

`phonenumbers` knows the numbers that can be dialled from afar, and so where one ends. A local number is just seven or
eight digits, so its shape and the words beside it decide.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from crisiswire_engine.lang.en import phones as english
from crisiswire_engine.lang.zh import phones as chinese

SHORTEST, LONGEST = 7, 15
WITH_ZERO = ("CN", "IN", "GB", "PH", "PK", "AU", "NZ", "TW", "LK", "NP", "BD", "NG", "KE", "ZA", "FR")
WITHOUT_ZERO = ("CN", "US", "IN")
"""The countries whose numbers are tried when a post gives no country code. Others' are known by their shape."""
BARE_CODES = ("86", "91", "44", "63", "92", "94", "977", "880", "234")


def _any(words: str) -> str:
    return "|".join(re.split(r"(?<!\\)\s+", words))


DIALLED_AFTER = re.compile(
    rf"(?:(?<![a-z])(?:{_any(english.DIALLED_AFTER)})(?![a-z])|{_any(chinese.DIALLED_AFTER)}|[☎✆📞📱])[^\d。!?]{{0,14}}$"
)
DIALLED_BEFORE = re.compile(rf" ?(?:{english.DIALLED_BEFORE}|{_any(chinese.DIALLED_BEFORE)})")
COUNTED_AFTER = re.compile(
    rf"(?:\b(?:{_any(english.COUNTED_AFTER)})|{_any(chinese.COUNTED_AFTER)}|[$£€¥￥₹₱])[ :#]{{0,2}}$"
)
COUNTED_BEFORE = re.compile(rf"\+? ?(?:(?:{_any(english.COUNTED_BEFORE)})\b|{chinese.COUNTED_BEFORE}|%)")
AREA_CODE = re.compile(r"(?:0\d{1,4}|\d{3})/\d{5,8}")
IN_NAME = re.compile(r"(?:[@#][a-z_]*|[a-z]/|=)$")
"""Before digits that are part of a handle, a hashtag or a path."""
DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?")


class Number(NamedTuple):
    """Some groups of digits in a row, which may be a phone number."""

    text: str
    start: int
    end: int
    groups: list[str]

    @property
    def cued(self) -> bool:
        return bool(DIALLED_AFTER.search(self.text, max(self.start - 28, 0), self.start)) or self.signed

    @property
    def signed(self) -> bool:
        return bool(DIALLED_BEFORE.match(self.text, self.end))

    @property
    def counted(self) -> bool:
        return not self.signed and bool(COUNTED_BEFORE.match(self.text, self.end))

    @property
    def totalled(self) -> bool:
        return bool(COUNTED_AFTER.search(self.text, max(self.start - 14, 0), self.start))

    @property
    def international(self) -> bool:
        return self.text.endswith(("+", "+ ", "+("), 0, self.start)


def overruns(number: Number) -> bool:
    """Whether it runs on into something else, such as a count or a second number."""
    *earlier, last = map(len, number.groups)
    if not earlier or number.text[number.end - last - 1] in "-.":
        return False
    whole_before = sum(earlier) >= SHORTEST
    odd = last < min(earlier[-1], 3) or last >= SHORTEST or earlier[-1] >= SHORTEST
    return (whole_before and odd) or (number.counted and last not in {earlier[-1], 4} and last < SHORTEST)


def diallable(number: Number, eager: bool) -> bool:
    digits, written = "".join(number.groups), number.text[number.start : number.end]
    if not number.international and not digits.startswith("0"):
        sizes = [*map(len, number.groups)]
        usual = sizes in ([3, 4, 4], [3, 3, 4]) and ", " not in written
        doubtful = (len(sizes) > 1 and min(sizes[1:]) < 3) or (re.search("[,/]", written) and not usual)
        if len(digits) < 10 or (doubtful and not (eager or number.cued)) or _is_amount(number):
            return False
    return _in_service("+" * number.international + digits)


@lru_cache(4096)
def _in_service(digits: str) -> bool:
    import phonenumbers

    def valid(written: str, region: str | None = None) -> bool:
        try:
            number = phonenumbers.parse(written, region)
        except phonenumbers.NumberParseException:
            return False
        local = region == "CN" and not written.startswith(("0", "1", "400", "800"))
        return not local and phonenumbers.is_valid_number(number)

    if digits.startswith(("+", "00")):
        return valid("+" + digits.lstrip("+0"))
    if digits.startswith("0"):
        return len(digits) > 8 and any(valid(digits, region) for region in WITH_ZERO)
    if len(digits) > 11:
        return digits.startswith(BARE_CODES) and valid("+" + digits)
    return any(valid(digits, region) for region in WITHOUT_ZERO[: 3 if len(digits) == 10 else 2])


def _is_amount(number: Number) -> bool:
    """A round number or a range, beside a word that counts. No word about phones makes it anything else."""
    groups = number.groups
    if len(groups) == 2 and "-" in number.text[number.start : number.end] and "0" not in (groups[0][0], groups[1][0]):
        low, high = map(int, groups)
        even = low % 50 == high % 50 == 0 or 1900 < low < high < 2100
        if low < high <= 20 * low and (number.counted or number.totalled or (even and not number.cued)):
            return True
    in_thousands = len(groups[0]) <= 3 and all(len(group) == 3 for group in groups[1:])
    if len(groups) == 1 or in_thousands:
        round_number = groups[-1].endswith("000") and len("".join(groups)) < 10
        money = number.text.endswith(tuple("$£€¥￥₹₱"), 0, number.start)
        beside = (number.counted or number.totalled) and groups[-1].endswith("00") and len("".join(groups)) < 11
        return groups[0][0] != "0" and (money or beside or (round_number and not number.cued))
    return False


def looks_dialled(number: Number, eager: bool) -> bool:
    sizes, written = [*map(len, number.groups)], number.text[number.start : number.end]
    if number.international:
        return not number.counted
    if _is_amount(number) or (sum(sizes) > 12 and len(sizes) > 1 and max(sizes) >= SHORTEST and " " in written):
        return False
    if re.search("[,/]", written) and not AREA_CODE.fullmatch(written):
        parts = [sum(map(str.isdigit, part)) for part in re.split("[,/]", written)]
        return max(parts) < SHORTEST and min(sizes) > 1 and number.cued
    if number.cued and not (number.totalled and number.counted):
        return True
    if len(sizes) == 1:
        if (
            DATE.fullmatch(written)
            or number.totalled
            or IN_NAME.search(number.text, max(number.start - 16, 0), number.start)
        ):
            return False
        in_words = number.counted and (not eager or number.text[number.end] == " ")
        return written[0] == "0" or (sizes[0] < 13 and not in_words)
    if min(sizes[1:]) < 2 or (
        len(sizes) == 2 and "." in written and (sizes[1] not in {4, 7} or int(number.groups[0]) <= 180)
    ):
        return False
    if written[0] == "0" and sum(sizes) > 8:
        return True
    if sizes in ([3, 4], [4, 4]):
        return number.groups[1][0] == "0" or not (
            number.counted or (" " in written and not eager and DATE.match(number.groups[1] + "0101"))
        )
    listed = len(set(sizes)) == 1 and number.groups == sorted(number.groups) and "-" not in written
    shaped = (len(sizes) > 2 and (min(sizes) > 1 or sum(sizes) > 9) and max(sizes) < 5) or sizes[-1] >= 6
    return shaped and not listed and not (number.counted and sizes[-1] == 3)
