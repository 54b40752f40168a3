"""Finds places and addresses.

jieba's tags alone will not do: it calls 深度 a place and 映秀镇 a person. So a place must hold a name from the
gazetteer or end in a suffix such as 县 or 小区, and the tags only say how far its name reaches.
"""

import re
from functools import lru_cache

from crisiswire_engine.tasa.gazetteer import GAZETTEER
from crisiswire_engine.tasa.tagging import Word, tag
from crisiswire_engine.tasa.times import find_times

SUFFIX = re.compile(
    "(?:[省市县区州旗盟镇乡村庄屯寨路街巷桥站厂矿港岛湾苑]|街道|大道|[国省县]道|高速|路段|路口|交叉口|胡同|隧道|水库|广场|公园|花园"
    "|家园|公寓|大厦|大楼|医院|卫生院|[养敬]老院|家属院|学校|[小中大]学|学院|幼儿园|酒店|宾馆|超市|商场|市场|机场|码头|工业园)$"
)
WATER_OR_HILL = re.compile("..[江河湖山岭沟峰海]$|[^山江河跳过落][江河湖]$")
KIND_OF_PLACE = re.compile("(?:[地灾洪景市城山辖库震]区|区域|[公道铁马线电]路|[城都]市|小巷|[电车油点务]站|[联东]盟)$")
# Words that end like a name and are none, unless a name stands before them.
COMMON_NOUN = re.compile(
    "(?:[全本该我各多两个跨]+[省市县区州镇乡村]|[灾地震小社城市山郊景辖片库林园厂校矿湖]区|重灾区|[城都超股楼上]市|[家故老同城下返回]乡"
    "|[农乡山]村|[城乡村]镇|村庄|[道公铁马线电思出走一半网套水迷带赶]路|高速(?:公路)?|路[段口]|交叉口|街道|[大上逛]街|[大天]桥|[网车]站"
    "|火车站|化?工厂|煤矿|[国红党]旗|[联加]盟|节?省|[神九]州|水库|广场|公园|[花家]园|公寓|大[楼厦道]|医院|卫生院|[养敬]老院|学[校院]|[小中大]学"
    "|幼儿园|酒店|宾馆|[商市机]场|码头|隧道|[国省县]道|[省市]?[市县]区?|.)"
)
NO_PLACE = re.compile(
    "灾区|震区|[家故老同城下返回]乡|[股楼上]市|[线电思出走一半网套迷带赶]路|网站|[国红党]旗|[联加]盟|节省|误区|评论区|[全本我各多两跨][省市县区镇村站]"
)
OUTSIDE_NAMES = frozenset(
    """
    的 了 在 是 有 和 与 及 或 被 把 将 从 往 到 至 向 于 对 为 因 等 也 都 已 还 就 又 去 来 请 求 需 急 缺 要 没 不
    据 受 给 让 我 你 他 她 地址 地点 位置 坐标 位于 发生 地震 暴雨 台风 洪水 火灾 爆炸 事故 救援 求助 求救 互助 紧急
    目前 现在 记者 消息 电话 联系 联系人 人员 老家 家乡 全县 个 省辖市 群众 村民 居民 老人 物资 受灾 被困 需要 急需
    部分 多个 所有 附近 周边 整个 全部 很多 消防 警方 政府 情况 转发 扩散 核实 前往 赶赴 支援
    """.split()
)
PROPER_TAGS = ("ns", "nr", "nt", "nz", "nrt")
NAMING_TAGS = ("n", "j", "z", "b", "s", "g")
GRAMMAR_TAGS = ("p", "c", "u", "r", "y", "e")
STREETS = ("路", "街", "巷")
"""Streets are named for anything: victory, labour, friendship."""
LONGEST_NAME = 7
DETAIL = re.compile(
    r"(?:[\d一二三四五六七八九十]{1,4}(?:号楼|号院|号线|单元|号(?![\d早晚上中下凌])|[栋幢楼层室期组队])|[东西南北]{0,2}[\d.]{1,6}(?:公里|千米|米)处"
    r"|[东西南北]{1,2}[侧边门口段部岸头]|附近|一带|境内|门口|门前|对面|旁边|路段|交[叉汇界][口处]){1,6}"
)


def find_places(folded: str) -> list[tuple[int, int]]:
    """Spans of named places. An address, from province to door number, is one span."""
    timed = {position for start, end in find_times(folded) for position in range(start, end)}
    words = [word._replace(tag="time") if word.start in timed else word for word in tag(folded)]
    spans: list[tuple[int, int]] = []
    for index, word in enumerate(words):
        reached = spans[-1][1] if spans else -1
        if word.end <= reached or (start := _name_start(words, index, reached)) is None:
            continue
        if start <= reached:
            start = spans.pop()[0]
        detail = DETAIL.match(folded, word.end)
        spans.append((start, detail.end() if detail and word.end not in timed else word.end))
    return spans


def _name_start(words: list[Word], last: int, reached: int) -> int | None:
    """Where the name that ends with this word starts, if one does. `reached` is the end of the place before."""
    word = words[last]
    known, may_end_name = _judge_word(word.text, word.tag)
    if not may_end_name:
        return None
    before = _possible_name(words, last, reached)
    if known or (word.text[:-1] in GAZETTEER and word.text[-1] in "省市"):
        return word.start
    generic = word.tag != "ns" and KIND_OF_PLACE.search(word.text) is not None
    if (before[-1] if before else word).start <= reached and not (generic and word.text.endswith(("区", "道路"))):
        return reached
    whole = not generic and not COMMON_NOUN.fullmatch(word.text)
    if whole and len(word.text) > 2:
        return word.start
    start = word.start
    if word.text in STREETS and before and len(before[0].text) == 2:
        return before[0].start
    for part in before:
        if not (part.tag.startswith(NAMING_TAGS) or part.tag == "x" or (part.text.isdigit() and "道" in word.text)):
            break
        start = part.start
    named = any(part.tag in PROPER_TAGS or part.tag == "x" for part in before if part.start >= start)
    if (start < word.start and (named or not generic)) or (whole and word.tag in PROPER_TAGS):
        return start
    return None


@lru_cache(8192)
def _judge_word(text: str, part: str) -> tuple[bool, bool]:
    """Whether it is a known place, and whether a place's name may end with it."""
    known = _in_gazetteer(text) or (part == "ns" and WATER_OR_HILL.search(text) is not None)
    return known, known or bool(SUFFIX.search(text) and not NO_PLACE.fullmatch(text) and part[0] not in "vdt")


def _in_gazetteer(word: str) -> bool:
    """jieba has some pairs, such as 广西南宁, as one word."""
    return word in GAZETTEER or any(word[:cut] in GAZETTEER and word[cut:] in GAZETTEER for cut in (2, 3))


def _possible_name(words: list[Word], last: int, reached: int) -> list[Word]:
    """The words before `last` that could be part of its name, nearest first."""
    parts: list[Word] = []
    for part in reversed(words[max(last - LONGEST_NAME, 0) : last]):
        grammar = part.tag.startswith(GRAMMAR_TAGS) or part.tag == "time" or part.text in OUTSIDE_NAMES
        too_far = words[last].start - part.start > LONGEST_NAME
        if grammar or too_far or part.end <= reached or not part.text.isalnum():
            break
        if part.tag == "v" and len(part.text) > 1 and (parts or words[last].text not in STREETS):
            break
        parts.append(part)
    return parts
