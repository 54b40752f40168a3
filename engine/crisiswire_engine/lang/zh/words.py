"""Chinese numbers, qualifiers and hazards."""

import re

from crisiswire_engine.lang.words import Words

WORDS = Words(
    numerals={digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0},
    scales={"十": 10, "百": 100, "千": 1000, "万": 10**4, "w": 10**4, "亿": 10**8},
    number_fillers=frozenset("余多"),
    short_scales=True,
    qualifiers={
        "at least": r"(?:至少|最少|不少于|起码)\D{0,4}\0|\0[-~至到]\d",
        "more than": r"(?:超|超过|逾|上)\0|\0[余多]",
        "about": r"(?:约|近|大概)有?\0|\0[人名]?左右",
        "up to": r"最多\0",
    },
    hazards={
        "earthquake": "地震|余震|震中|震区|强震",
        "tsunami": "海啸",
        "storm": "台风|飓风|气旋|暴风雪|暴雪",
        "tornado": "龙卷风",
        "flood": "洪[水灾涝峰]|山洪|水灾|暴雨|内涝|汛情|决堤|溃坝",
        "landslide": "滑坡|泥石流|塌方",
        "avalanche": "雪崩",
        "fire": "火灾|山火|大火|起火|失火",
        "eruption": "火山",
        "explosion": "爆炸|爆燃|燃爆",
        "attack": "枪击|恐袭|恐怖袭击",
        "collapse": "坍塌|倒塌|垮塌|矿难",
        "crash": "车祸|坠[机毁江]|脱轨|相撞|侧翻|沉船|翻沉",
        "heat": "热浪",
    },
    storm=re.compile(r"[台颱飓颶][风風] ?[“\"「『]([^”\"」』]{2,4})[”\"」』]"),
    more_people=re.compile(r"[个名位]?(?:大人|老人|小孩|孩子|儿童|婴儿|孕妇|男|女)[,、和加+ ]?"),
    year=re.compile(r"[12](?<!\d.)[09]\d\d(?=年(?![^，。]{0,6}以来))"),
    several=re.compile("[两三四五六七八九十多各类2-9]起[^，。]{0,8}(?:事故|矿难)"),
    lifted=re.compile("解除|取消|终止|结束|撤[销除]|停止|返回|回家"),
    ordered=re.compile("下令|责令|撤离令"),
    hashtag=re.compile(r"#[^#]{2,30}#"),
    next_story=re.compile(
        r"[①-⑳❶-❿｜【1-9](?:(?<![【1-9])|(?<=.{30}【)|(?<=[\s。；;！】：:][1-9])\d?(?:、|[.．](?!\d)))"
    ),
    quoted_author=re.compile(r"// ?@([\w·-]+)(?!.*// ?@)"),
    aside=re.compile("(?:帮忙?|求|请)?(?:转发|扩散)|帮转|快讯|突发|天[哪呐啊]|不敢相信"),
    plea=re.compile("[仍又需缺]|还[在没是]|依然|再次"),
)
