"""Finds dates and times of day. jieba tags the parts of 08月08日21时19分 as numerals, so this goes by patterns."""

import re

NUMERAL = "[零〇一二两三四五六七八九十]"
SMALL = rf"(?:\d{{1,2}}|{NUMERAL}{{1,3}})"
DAY_PART = "(?:凌晨|清晨|早晨|早上|上午|中午|午后|下午|傍晚|晚上|晚间|夜间|夜里|深夜|半夜|午夜|白天)"
DATE = "|".join(
    (
        r"(?:19|20)\d\d[-/.]\d{1,2}[-/.]\d{1,2}(?!\d)[日号]?",
        rf"(?:(?:\d{{4}}|{NUMERAL}{{4}}|[今去明前])年 ?)?(?:{SMALL}|[本上下])月 ?"
        rf"(?:{SMALL} ?[日号]|[上中下]旬|[份初底末])?",
        r"(?:19|20)\d\d年[初底末]?|[今去]年[初底末]?",
        rf"(?:\d{{1,2}}\.)?\d{{1,2}}日|{NUMERAL}{{2,3}}日",
        rf"(?:\d{{1,2}}\.)?\d{{1,2}}号(?={DAY_PART}|[早晚]| ?\d{{1,2}}[点时:])",
        "(?<![如至])[今昨][天日晚晨早夜]|(?<![说表证声聪文])明[天日晚晨早]|(?<![之目提以此])前[天晚]|(?<![之以灾震最])后天|当[天日晚夜]|次日",
        "[本上下]?(?:周|星期)[一二三四五六日]",
    )
)
MINUTES = rf"(?:{SMALL}分(?:{SMALL}秒)?|[0-5]\d(?![\d人名个岁])|半|整|钟)"
CLOCK = rf"(?:[0-2]?\d[点时]{MINUTES}?|[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?!\d)分?|{NUMERAL}{{1,3}}[点时]{MINUTES})"
# Alone, 一点 is "a little" and 一时 "for a while".
SPELLED_HOUR = rf"{NUMERAL}{{1,3}}[点时]"
ROUGHLY = "(?:多钟?|许|左右|前后)?"
TIME_OF_DAY = (
    rf"(?:{DAY_PART}|[早晚晨夜](?=\d|{NUMERAL}))约?(?:{CLOCK}|{SPELLED_HOUR}){ROUGHLY}|{CLOCK}{ROUGHLY}|{DAY_PART}"
)
TIME = re.compile(
    rf"(?:截[至止]到?)?(?:(?:北京|当地)时间)?(?<![\d.第])"
    rf"(?:(?:{DATE})(?: ?(?:{TIME_OF_DAY})|{SPELLED_HOUR}{ROUGHLY}|[早晚晨夜]|(?<=[早晚])[上间])?|{TIME_OF_DAY})"
)


def find_times(folded: str) -> list[tuple[int, int]]:
    """Spans of the points in time, with the "as of" that qualifies one. Durations are left out."""
    return [match.span() for match in TIME.finditer(folded)]
