"""Seeded streams of fictional posts about invented places, as long as a test needs."""

import random
from datetime import UTC, datetime, timedelta

from crisiswire import Post

START = datetime(2020, 3, 1, 6, tzinfo=UTC)

WORDS = {
    "en": {
        "places": "Alderby Brimmouth Corvale Dunmere Eastwick Fennholt Garrowby Holmsey Iverness Jarrowdale".split(),
        "facts": [
            "Flood water has closed the {place} bridge on route {n}, police say",
            "Power is out for {n} homes in {place} after the substation flooded",
            "Evacuation ordered for low-lying streets of {place}, shelter open at school {n}",
            "Flood warning: river at {place} expected to rise {n} cm by tonight",
            "Red Cross delivers {n} food parcels to flood victims in {place}",
            "Landslide destroys {n} houses above {place}, railway line blocked",
            "Boil water notice issued for {place} district {n} as treatment plant fails",
        ],
        "chatter": ["Praying for everyone in {place}, stay strong", "lol I love my new phone {n} so much"],
    },
    "zh": {
        "places": "青岚 白沙湾 望川 云溪 石门坳 枫林 临泽 松岭 鹿鸣 长汀渡".split(),
        "facts": [
            "受洪水影响，{place}大桥已经封闭，{n}号公路交通中断，请车辆绕行。",
            "{place}变电站被淹，{n}户居民停电，电力部门正在抢修。",
            "{place}低洼地区居民开始转移，第{n}中学已开放为临时安置点。",
            "气象台发布暴雨红色预警，预计{place}今晚降雨量将达{n}毫米。",
            "红十字会向{place}灾区运送{n}箱食品和饮用水，物资已经抵达。",
            "{place}发生山体滑坡，{n}间房屋倒塌，铁路停运。",
        ],
        "chatter": ["为{place}祈福，愿大家平安", "今天的奶茶真好喝，第{n}杯了哈哈"],
    },
}


def texts(language, count, seed=0):
    chance, words = random.Random(seed), WORDS[language]
    for _ in range(count):
        template = chance.choice(words["facts" if chance.random() < 0.7 else "chatter"])
        yield template.format(place=chance.choice(words["places"]), n=chance.randrange(2, 400))


def posts(language, count, seed=0):
    """A post a second from START, with ids such as `en-0`."""
    return [
        Post(text, f"{language}-{index}", START + timedelta(seconds=index), f"user{index % 97}")
        for index, text in enumerate(texts(language, count, seed))
    ]


def mixed(count, seed=0):
    return [
        post for pair in zip(posts("en", count // 2, seed), posts("zh", count // 2, seed), strict=True) for post in pair
    ]


def at(minutes):
    return START + timedelta(minutes=minutes)


def tolls(value, minutes):
    """Three people report a death toll, each in words of their own."""
    wordings = [
        f"Death toll from the Alderby flood rises to {value}, police say",
        f"Officials confirm {value} dead in Alderby flood as rescuers search homes",
        f"Alderby flood has killed {value} people, the county coroner reports",
    ]
    return [Post(text, f"toll-{value}-{i}", at(minutes + i), f"desk{i}") for i, text in enumerate(wordings)]


CALL = "Please help, my family is trapped on the roof at 14 Mill Road, Corvale. We need rescue, call 555-010-0199"
