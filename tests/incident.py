"""An invented flood for the page's tests. The towns are real, so that the map knows them; all else is fictional."""

from datetime import UTC, datetime, timedelta

from crisiswire import Post

ROOF_CALL = "12 Alder Street"
ROOF = (54.8990, -2.9200)
TOWN_CALL = "Penrith"
LOST_CALL = "40 Kiln Lane"

FLOOD = [
    (300, "At least 4 dead as floods hit Carlisle, England, officials say"),
    (295, "Carlisle floods: at least 4 dead, police confirm"),
    (200, "Tanner Bridge is closed after flood damage in Carlisle"),
    (190, "Power is out across Keswick after the substation flooded"),
    (180, f"Please help! Family of five trapped on the roof at {ROOF_CALL}, need rescue boat. Call 555-010-7788"),
    (150, f"My mother is stuck upstairs in {TOWN_CALL} and urgently needs insulin, please help. Call 555-010-3344"),
    (120, "Hundreds of homes are flooded in Carlisle and the army is sending rescue boats"),
    (20, "Death toll rises to 9 in Carlisle floods, officials say"),
    (15, "Police confirm 9 dead in the Carlisle floods"),
    (10, f"SOS, two people trapped in the attic at {LOST_CALL}, water rising, please send rescue. Call 555-010-2299"),
]

NEWS = [
    "Evacuation order issued for all residents of the riverside in Carlisle as the flood rises",
    "The Harbour Road tunnel is flooded and closed to all traffic",
    "Flood warning: the river is expected to rise another two metres tonight, move to higher ground",
    "Floodwater has destroyed 120 houses and two schools in Appleby",
    "The Red Cross has sent 40 volunteers with blankets and food to flood victims in Carlisle",
]

STREETS = """Ash Birch Cedar Dale Elm Fir Gorse Hazel Ivy Juniper Larch Maple Nettle Oak Poplar Quince Rowan Sorrel
Thorn Willow""".split()


def flood_posts():
    now = datetime.now(UTC)
    return [
        Post(text, f"p{number}", now - timedelta(minutes=age), f"author{number}", point=ROOF if number == 4 else None)
        for number, (age, text) in enumerate(FLOOD)
    ]


def news():
    return [Post(text, author=f"reporter{number}") for number, text in enumerate(NEWS)]


def calls_for_help(count, first=0):
    """More urgent than the flood's own, so they belong above them."""
    text = "Please help! A newborn baby and 6 people trapped at {0} {1} Road, need rescue now. Call 555-01{2}-4{0}"
    return [
        Post(text.format(number + 101, STREETS[number % len(STREETS)], number % 10), author=f"caller{number}")
        for number in range(first, first + count)
    ]


def new_toll(value):
    texts = f"Death toll rises to {value} in Carlisle floods", f"Officials confirm {value} dead in the Carlisle floods"
    return [Post(text, author=f"desk{number}") for number, text in enumerate(texts)]


def report():
    """What fills the rest of a briefing: a reopening, a rumour, a helpline, and a count for one town."""
    texts = [
        "Tanner Bridge in Carlisle has reopened",
        "Tanner Bridge is open again after repairs, Carlisle council says",
        "The Thirlmere dam has burst and a wave is heading for Carlisle",
        "Police say reports that the Thirlmere dam has burst are false. The dam has not burst",
        "Carlisle flood emergency helpline: call 555-010-9000 for help and information",
        "3 people killed in Keswick in the Carlisle floods, police say",
        "25 people injured in the Carlisle floods, hospital officials say",
    ]
    return [Post(text, author=f"witness{number}") for number, text in enumerate(texts)]
