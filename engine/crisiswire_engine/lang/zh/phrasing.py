"""A report's Chinese."""

import re

from crisiswire_engine.lang.phrasing import Phrasing

DENIAL = "谣|不实|失实|假消息|假新闻|假的|虚假|否认|澄清|误传|误报|并非|不属实|系编造"

PHRASING = Phrasing(
    hazards={"earthquake": "地震", "tsunami": "海啸", "storm": "风暴", "tornado": "龙卷风", "flood": "洪涝"}
    | {"landslide": "滑坡", "avalanche": "雪崩", "fire": "火灾", "eruption": "火山喷发", "explosion": "爆炸"}
    | {"attack": "袭击", "collapse": "坍塌", "crash": "交通事故", "heat": "高温", "": "事件"},
    storm="{hazard}“{name}”",
    name="{place}{what}",
    within="{whole}{parts}",
    began="{what}，涉及{places}，最早见于{time}。",
    began_nowhere="{what}，最早见于{time}。",
    tolls="截至{time}，{counts}。",
    no_tolls="截至{time}，暂无最新伤亡数字。",
    counts={"DEAD": "{}人死亡", "INJURED": "{}人受伤", "MISSING": "{}人失踪", "TRAPPED": "{}人被困"}
    | {"EVACUATED": "{}人转移"},
    qualifiers={"at least": "至少{}", "more than": "超过{}", "about": "约{}", "up to": "最多{}"},
    feared="{}（估计）",
    alone="{}（单一来源）",
    disputed="{}（说法不一）",
    disrupted="据报{}受到影响。",
    facilities={"ROAD": "道路", "BRIDGE": "桥梁", "AIRPORT": "航班", "RAIL": "公共交通", "POWER": "供电"}
    | {"WATER": "供水", "PHONES": "通信", "HOSPITAL": "医院", "SCHOOL": "学校"},
    time="{0.year}年{0.month}月{0.day}日{0:%H:%M}（UTC）",
    comma="、",
    conjunction="、",
    space="",
    common_nouns=re.compile(
        "部分|所有|多条|主要|农村|临时|国际|公共|交通|[道公马主铁线]路|主?干道|路段|[国省县]道|高速|大?桥梁?|机场|航班|列车|车次"
        "|医院|中?小学|学校|幼儿园|[停复]课|安置点|(?:庇护|避难)(?:场?所|中心)|[省市县区路线]$"
    ),
    orders={
        "evacuation": "撤离|疏散|转移",
        "curfew": "宵禁|戒严",
        "warning": "预警|警报|警告|信号|风球",
        "emergency": "应急|响应|状态",
    },
    denial=re.compile(DENIAL),
    partly=re.compile(r"部分|陆续|逐步|正在|\d(?:%|[万余]*户)"),
    casualties={"DEAD": "死亡|遇难", "MISSING": "失踪|失联"},
    opposites=(
        ("关闭|封闭|中断|停[运电水课飞航]|断[电水网]|阻断", "恢复|抢通|开放|打通|复[课航]|正常"),
        ("不安全|不[能可宜]饮用|污染", "安全|[能可]以?饮用|达标"),
        ("解除|终止|结束", "发布|启动|生效"),
        ("回落|下降|退去", "上涨|上升"),
    ),
)
