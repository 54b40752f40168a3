"""How Chinese writes the names of places."""

import re

COUNTRY_ALIASES = {
    "AE": "阿联酋", "AU": "澳洲", "BD": "孟加拉", "HK": "香港, 香港特别行政区", "ID": "印尼",
    "MO": "澳门, 澳门特别行政区", "PG": "巴新", "PS": "巴勒斯坦", "SA": "沙特", "TW": "台湾, 台湾省",
}  # fmt: skip

PEOPLES = """蒙古 回 藏 维吾尔 苗 彝 壮 布依 朝鲜 满 侗 瑶 白 土家 哈尼 哈萨克 傣 黎 傈僳 佤 畲 拉祜 水 东乡 纳西 景颇
柯尔克孜 土 达斡尔 仫佬 羌 布朗 撒拉 毛南 仡佬 锡伯 普米 塔吉克 怒 鄂温克 保安 裕固 独龙 鄂伦春 各"""
"""An autonomous area's full name lists its peoples, and its short name does not."""

SUFFIXES = "特别行政区 自治区 自治州 自治县 自治旗 地区 新区 林区 街道 省 市 州 盟 县 区 旗 镇 乡 村"
PEOPLE = "|".join(f"{name}族{'?' * (len(name) > 1)}" for name in PEOPLES.split())
FULL_NAME = re.compile(rf"(..+?)(?:(?:{PEOPLE})+(?=自治|区))?({'|'.join(SUFFIXES.split())})")
"""A unit's short name, and its suffix."""
EVERYDAY_WORDS = "来宾 安康 白银 阿里 兴安 东方 白沙 新星 白杨"
"""Short names that seldom mean the place."""

AREA_WORDS = (
    "市区 城区 县城 境内 全境 全省 全市 全县 一带 附近 周边 沿海 灾区 震区 山区 多地 等地 东部 南部 西部 北部 中部"
)
