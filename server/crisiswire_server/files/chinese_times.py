"""Chinese dates and times of day, respelled with digits, hyphens and colons."""

import re
import unicodedata

_DATE = re.compile(r"(\d{4}|\d\d) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]?")
_CLOCK = re.compile(r"(\d\d?)[时点](?:(\d\d?)分?(?:(\d\d?)秒)?|(半)|整)?")
_WEEKDAY = re.compile(r"\(?(?:星期|周|礼拜)[一二三四五六日天]\)?")
_NUMERAL = re.compile(r"[〇零一二两三四五六七八九十]+")
_PART_OF_DAY = re.compile("凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚间|夜间|晚")
_TRADITIONAL = str.maketrans("時點號週鐘剛間兩−", "时点号周钟刚间两-")


def in_western_notation(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TRADITIONAL)
    if "北京时间" in text:
        text = text.replace("(北京时间)", "").replace("北京时间", "") + " +08:00"
    text = _NUMERAL.sub(_in_digits, _WEEKDAY.sub(" ", text))
    text = _DATE.sub(lambda date: f"{date[1] if len(date[1]) == 4 else '20' + date[1]}-{date[2]}-{date[3]} ", text)
    text = _CLOCK.sub(lambda clock: f"{clock[1]}:{30 if clock[4] else clock[2] or 0}:{clock[3] or 0}", text)
    if (part := _PART_OF_DAY.search(text)) and (hour := re.search(r"(\d\d?):", text)):
        text = f"{text[: hour.start()]} {_hour_of_day(int(hour[1]), part[0])}{text[hour.end(1) :]}".replace(
            part[0], " "
        )
    return text


def _in_digits(numeral: re.Match[str]) -> str:
    digits = numeral[0].translate(str.maketrans("〇零一二两三四五六七八九", "001223456789"))
    tens, ten, units = digits.partition("十")
    return f"{tens or 1}{units or 0}" if ten else digits


def _hour_of_day(hour: int, part: str) -> int:
    """From 0 to 24: twelve at night is the midnight that ends the day."""
    if part in ("凌晨", "清晨", "早上", "早晨", "上午"):
        return 0 if hour == 12 else hour
    if part == "中午":
        return hour + 12 if hour < 6 else hour
    if part == "下午":
        return hour + 12 if hour < 12 else hour
    return hour + 12 if 5 <= hour <= 12 else hour
