"""The default polishing never makes a true post false. Every post is fictional."""

import dataclasses
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from building import Feed, models
from crisiswire_engine.archive import read_docs
from crisiswire_engine.labels import Flag, Span, Study, Tag
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.tasa.polishing import Context, polish
from crisiswire_engine.tasa.scoring import TopicScorer
from crisiswire_engine.tasa.sentences import outline
from crisiswire_engine.tasa.settings import DEFAULT

quick = settings(derandomize=True, deadline=None, max_examples=150)
COUNTS = TermCounts()


def polished(post, peers=(), room=140, times=None, **changes):
    source, *others = sources([post, *peers], times)
    parts = outline(source)
    context = Context(TopicScorer(COUNTS, {}, scaled=True), [source, *others], room)
    return parts and polish(source, parts, context, replace(DEFAULT, **changes))


class Told:
    """A reader that finds these tests' places and tolls, and nothing else."""

    def study(self, tokens):
        pattern = r"(?P<PLACE>成都|长沙市?|云溪|青石镇|柳树村|台中)|(?P<DEAD>\d+(?=人死亡))"
        texts = map(tokens.folded_text, range(len(tokens)))
        found = ([Span(Tag[each.lastgroup], *each.span()) for each in re.finditer(pattern, text)] for text in texts)
        return [Study(Flag(0), 2, 0, tuple(spans)) for spans in found]


def sources(posts, times=None):
    feed = Feed(CHINESE)
    feed.batch(posts, times)
    return read_docs(feed.posts.values(), dataclasses.replace(models(), readers={"zh": Told()}))


@pytest.mark.parametrize(
    ("post", "line"),
    [
        (
            "【青石桥被洪水冲断】今天上午，青石桥被洪水冲断，两岸交通中断。",
            "今天上午，青石桥被洪水冲断，两岸交通中断。",
        ),
        ("【青石桥冲断 3人落水】今天上午，青石桥被洪水冲断。", "【青石桥冲断 3人落水】今天上午，青石桥被洪水冲断。"),
        ("【网传青石桥被冲断】青石桥被洪水冲断。", "【网传青石桥被冲断】青石桥被洪水冲断。"),
        ("天哪！青石桥被冲断，两岸交通中断，村民绕行。求转发！", "青石桥被冲断，两岸交通中断，村民绕行。"),
        ("青石桥被冲断。（记者 王小云）@云溪发布 2云溪·青石镇", "青石桥被冲断。"),
        ("青石桥被冲断。 2成都", "青石桥被冲断。"),
        ("青石桥被冲断。目前两岸的村民正在...展开全文c", "青石桥被冲断。"),
        ("太惨了//@小云:青石桥被洪水冲断了。", "青石桥被洪水冲断了。"),
        ("道路中断，因山体滑坡。", "因山体滑坡，道路中断。"),
        ("警方称道路中断，因山体滑坡。", "警方称道路中断，因山体滑坡。"),
        ("#云溪暴雨#桥被冲断了。", "云溪暴雨：桥被冲断了。"),
        ("#云溪暴雨致3人死亡#桥被冲断了。", "桥被冲断了。"),
        ("#台风#将于明天登陆。", "台风 将于明天登陆。"),
        ("#辟谣#青石桥被冲断。", "辟谣 青石桥被冲断。"),
        ("青石桥被冲断 青石桥被冲断，电话12121212。", "青石桥被冲断，电话12121212。"),
        ("青石桥被冲断❌", "青石桥被冲断❌"),
        ("成都的青石桥被冲断。#长沙暴雨#", "成都的青石桥被冲断。"),
        ("臺中發生地震，三人受傷！！！🙏", "臺中發生地震，三人受傷！"),
    ],
)
def test_lines(post, line):
    assert polished(post).text == line


@pytest.mark.parametrize(
    "post",
    [
        "今天上午青石桥被洪水冲断，两岸的...展开全文c",
        "青石桥被冲断。经核实这是谣言，请大...展开全文c",
        "青石桥被冲断。其实并没有，只是...展开全文c",
        "假的//@小云:青石桥被洪水冲断了。",
        "青石桥被冲断。" + "村民正在绕行。" * 300 + "以上是演习。",
        "#云溪暴雨#",
    ],
    ids=["no whole sentence", "cut denial", "cut negation", "disputed retweet", "late retraction", "bare hashtag"],
)
def test_a_post_that_cannot_be_shortened_safely_gives_no_line(post):
    assert polished(post) is None


def test_each_step_can_be_switched_off():
    post = "#云溪暴雨#天哪！桥断了，路塌了。道路中断，因山体滑坡。"
    assert polished(post).text == "云溪暴雨：桥断了，路塌了。因山体滑坡，道路中断。"
    assert polished(post, filter_clauses=False).text == "云溪暴雨：天哪！桥断了，路塌了。因山体滑坡，道路中断。"
    assert polished(post, supplement=False).text == "桥断了，路塌了。因山体滑坡，道路中断。"
    assert polished(post, reorder=False).text == "云溪暴雨：桥断了，路塌了。道路中断，因山体滑坡。"


@pytest.mark.parametrize("ending", ["电话13800000000。", "已致3人死亡。"])
def test_the_first_toll_or_telephone_number_is_worth_a_longer_line(ending):
    opening = "青石镇柳树村的房屋被洪水包围。村民都在屋顶等待。"
    assert polished(opening + ending + "雨还在下。", room=20).text == opening + ending


@pytest.mark.parametrize("outcome", ["天黑前两人回了家。", "祖孙俩都平安上来了。", "遗憾的是，老人没能挺过来。"])
def test_a_story_of_people_in_danger_keeps_its_outcome(outcome):
    story = "青石村两名村民被困菜窖。" + "".join(f"第{n}组民警带着铁锹和绳索赶到。" for n in range(12))
    assert polished(story + outcome).text.endswith(outcome)


FACT = "一座存放油漆的仓库发生爆炸造成12人受伤。"


def test_a_time_and_place_are_borrowed_from_a_post_about_the_same_fact():
    line = polished(FACT, ["3月5日，长沙市" + FACT])
    assert line.text == "3月5日，长沙市，" + FACT
    assert [lender.post.seq for lender in line.borrowed] == [1]


@pytest.mark.parametrize(
    "peers",
    [
        ["3月5日，长沙市一座存放油漆的仓库发生爆炸造成120人受伤。"],
        ["3月5日，长沙市一座存放油漆的仓库发生爆炸没有造成12人受伤。"],
        ["网传3月5日，长沙市" + FACT],
        ["3月5日，长沙市" + FACT, "4月9日，成都市又有" + FACT + "消防赶到。"],
        ["3月5日，长沙市派出医疗队，" + FACT],
        [FACT + "3月5日，长沙市召开会议。"],
        ["昨天，" + FACT],
    ],
)
def test_nothing_is_borrowed_in_doubt(peers):
    assert polished(FACT, peers) == (FACT, ())


def test_nothing_is_borrowed_from_another_day():
    assert polished(FACT, ["3月5日，长沙市" + FACT], times=[0, 3 * 86_400]) == (FACT, ())


NUMBERS = st.sampled_from(["3", "12", "6.8", "1,200", "1726.92万", "１５"])
PLACES = st.sampled_from(["长沙市", "青石镇", "柳树村", "臺中"])
DATES = st.sampled_from(["3月5日", "4月9日"])
FACTS = st.one_of(
    st.builds("{}的堤坝出现{}米缺口。".format, PLACES, NUMBERS),
    st.builds("{}转移{}人（其中老人。儿童{}人）。".format, PLACES, NUMBERS, NUMBERS),
    st.builds("{}镇长说：“水来了！快走！”".format, PLACES),
    st.builds("{}停电{}小时，因线路受损。".format, PLACES, NUMBERS),
    st.builds("如果雨继续下，{}将转移{}人。".format, PLACES, NUMBERS),
    st.builds("据村民称，{}有{}人被困，没有食物。".format, PLACES, NUMBERS),
)
CHATTER = st.sampled_from(["天哪！", "求转发！", "大家加油！"])
BODIES = st.lists(st.one_of(FACTS, CHATTER), max_size=7)
ROOMS = st.integers(10, 140)


@quick
@given(FACTS, BODIES, ROOMS)
def test_facts_come_whole_and_in_order_with_none_left_out_between(first, rest, room):
    """So each number, bracket, condition, attribution and negation stays with what it belongs to."""
    sentences = dict.fromkeys([first, *rest])
    line = polished("".join(sentences), room=room, reorder=False).text
    facts = [sentence for sentence in sentences if len(sentence) > 5]
    told = re.sub("天哪！|求转发！|大家加油！", "", line)
    assert told in {"".join(facts[:count]) for count in range(1, len(facts) + 1)}


@quick
@given(FACTS, BODIES, ROOMS)
def test_reordering_moves_nothing_out_of_its_sentence(first, rest, room):
    moved, unmoved = (polished(first + "".join(rest), room=room, reorder=on).text for on in (True, False))
    assert [sorted(part.split("，")) for part in re.split("[。！”]", moved)] == [
        sorted(part.split("，")) for part in re.split("[。！”]", unmoved)
    ]


@quick
@given(
    st.builds("{}的堤坝出现{}米缺口。".format, PLACES, NUMBERS),
    BODIES,
    st.sampled_from(
        ["假的！", "官方已闢謠。", "其实并没有。", "经查堤坝并未出现任何险情和渗漏迹象。", "以上是演习。", "真的吗？"]
    ),
    ROOMS,
)
def test_a_later_denial_is_never_dropped(claim, between, denial, room):
    assert polished(claim + "".join(between) + denial, room=room).text.endswith(denial)


@quick
@given(st.sampled_from(["网传！", "【辟谣】", "#辟谣#", "假设一下。", "听说了吗？", "[不实]"]), FACTS, BODIES, ROOMS)
def test_an_opening_caveat_is_never_dropped(caveat, first, rest, room):
    assert polished(caveat + first + "".join(rest), room=room).text.startswith(caveat.strip("#"))


@quick
@given(NUMBERS, st.lists(st.tuples(DATES, PLACES, st.sampled_from(["爆炸", "起火"]), NUMBERS), max_size=4))
def test_what_is_added_is_in_a_listed_post_about_the_same_fact(number, reports):
    fact = f"一座存放油漆的仓库发生爆炸造成{number}人受伤。"
    line = polished(
        fact, [f"{date}，{place}一座存放油漆的仓库发生{kind}造成{hurt}人受伤。" for date, place, kind, hurt in reports]
    )
    added = line.text.removesuffix(fact).split("，")[:-1]
    assert line.text.endswith(fact) and bool(added) == bool(line.borrowed)
    assert all(lender.post.text.endswith(fact) for lender in line.borrowed)
    same = [f"{date}{place}" for date, place, kind, hurt in reports if (kind, hurt) == ("爆炸", number)]
    assert all(part in report for part in added for report in same)
