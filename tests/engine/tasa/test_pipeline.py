"""TASA over whole streams. Every post is fictional."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from building import models
from crisiswire_engine.labels import Flag, Study
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.memory import MemoryStream, Post
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.selection import count_words
from crisiswire_engine.settings import Settings
from crisiswire_engine.tasa.pipeline import TasaPipeline
from crisiswire_engine.tasa.sample import CAPACITY
from crisiswire_engine.tasa.settings import ABLATIONS, BASELINES, DEFAULT, PAPER, TasaSettings

EVENTS = {
    "地震": "震源 房屋 倒塌 余震 帐篷 废墟 搜救 裂缝 山体 滑坡 伤员 医院 道路 塌方 通信 棉被 震感 学校 操场 隧道",
    "台风": "登陆 风力 海浪 渔船 港口 航班 树木 广告牌 停课 海水 倒灌 堤坝 气象台 预警 轮渡 玻璃 码头 沿海 路径 阵风",
    "演唱会": "门票 歌手 舞台 粉丝 灯光 退票 黄牛 场馆 乐队 彩排 专辑 合唱 嘉宾 座位 音响 主办方 巡演 海报 直播 排队",
}
PRESETS = {"default": DEFAULT, "paper": PAPER, **BASELINES, **ABLATIONS}


def stream(seed=0, **sizes):
    rng = random.Random(seed)
    posts = [
        f"{event}：{'、'.join(rng.sample(EVENTS[event].split(), 4))}，{rng.randrange(1000)}处。"
        for event, size in sizes.items()
        for _ in range(size)
    ]
    return rng.sample(posts, len(posts))


class Undiscerning:
    """A reader to which every post is worth a line."""

    def notable(self, tokens, labels):
        return np.zeros(len(tokens), bool)

    def study(self, tokens):
        return [Study(Flag(0), 2, 0, ())] * len(tokens)


class Stream(MemoryStream):
    def __init__(self, posts=(), settings=DEFAULT, size=500):
        super().__init__(replace(models(), readers={"zh": Undiscerning()}), Settings(tasa=settings))
        self.log._language = CHINESE
        self.send(posts, size)

    @property
    def pipeline(self):
        return self.lanes.by_language["zh"].pipeline

    def send(self, posts, size=500):
        for start in range(0, len(posts), size):
            self.lanes.add(self.log.append([Post(text) for text in posts[start : start + size]]))

    def lines(self, items=20, words=0):
        return [item.line for item in self.briefing(Query(Budget(items, words))).items]

    def texts(self, *budget):
        return [line.text for line in self.lines(*budget)]

    def outcome(self):
        state = {name: array.tobytes() for name, array in self.pipeline.state().items()}
        return state, [(line.text, line.topic_id, line.topic_words) for line in self.lines()]


def events_of(lines):
    return [line.source.post.text.split("：")[0] for line in lines]


@pytest.mark.parametrize("settings", PRESETS.values(), ids=PRESETS)
def test_every_preset_summarizes_from_the_first_post_and_finds_each_event(settings):
    posts = stream(地震=40, 台风=30)
    live = Stream(settings=settings)
    assert live.lines() == []
    live.send(posts[:1])
    assert len(live.lines()) == 1
    live.send(posts[1:])
    assert set(events_of(live.lines())) == {"地震", "台风"}


def test_batches_restores_and_summaries_change_nothing():
    posts = stream(地震=CAPACITY, 台风=1500, 演唱会=300)
    calm, disturbed, start = Stream(posts, size=len(posts)), Stream(), 0
    for end in (1, 7, 8, 9, 700, 2048, CAPACITY - 1, CAPACITY + 300, len(posts)):
        disturbed.send(posts[start:end], size=333)
        disturbed.lines(3)
        state, disturbed.lanes.by_language["zh"].pipeline, start = disturbed.pipeline.state(), TasaPipeline(), end
        disturbed.pipeline.restore(state)
    assert disturbed.outcome() == calm.outcome()


def test_streams_on_several_threads_do_not_disturb_each_other():
    posts = stream(地震=400, 台风=200)
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: Stream(posts, size=50).outcome(), range(4)))
    assert outcomes == [Stream(posts).outcome()] * 4


@pytest.mark.parametrize("seed", range(3))
def test_a_small_event_keeps_its_line_beside_large_ones(seed):
    assert events_of(Stream(stream(seed, 地震=3000, 台风=600, 演唱会=15)).lines(3)) == ["地震", "台风", "演唱会"]


def test_two_events_of_one_kind_are_told_apart_by_their_provinces():
    large = [f"长沙，湖南，{post}" for post in stream(地震=900)]
    small = [f"兰州，甘肃，地震，{post[3:]}" for post in stream(台风=90)]
    lines = Stream(large + small + stream(演唱会=20)).lines(3)
    assert [line.source.post.text[:2] for line in lines] == ["长沙", "兰州", "演唱"]


def test_a_long_stream_stays_bounded_and_remembers_an_early_small_event_and_the_latest():
    live = Stream(stream(演唱会=40) + stream(地震=3 * CAPACITY) + stream(台风=25))
    assert set(events_of(live.lines(3))) == set(EVENTS)
    assert len(live.pipeline.kept()) <= 460
    assert sum(array.nbytes for array in live.pipeline.state().values()) < 2.2e6


def test_a_topic_keeps_its_id_as_the_stream_grows():
    live, ids = Stream(), set()
    for seed in range(8):
        live.send(stream(seed, 地震=600 if seed < 4 else 200, 台风=200 if seed < 4 else 1400))
        survey = live.lines(40)
        ids |= {(event, line.topic_id) for line in survey for event in EVENTS if event in line.topic_words}
    assert sorted(event for event, _ in ids) == ["台风", "地震"]
    assert len({name for _, name in ids}) == 2


def test_a_cut_off_post_is_shown_only_while_there_is_nothing_else():
    live = Stream(["青石桥被冲断，两岸的...展开全文c"])
    assert live.texts() == ["青石桥被冲断，两岸的…"]
    live.send(["救援队带着帐篷抵达柳树村。"])
    assert live.texts() == ["救援队带着帐篷抵达柳树村。"]


def test_a_post_too_long_to_shorten_is_unwieldy_but_not_lost():
    long, short = "青石镇" + "，".join(EVENTS["地震"].split() * 6), "渔船回港避风。"
    assert {line.text: line.unwieldy for line in Stream([long, short]).lines()} == {short: False, long: True}


def test_traditional_characters_share_topics_and_are_shown_as_written():
    (line,) = Stream(["台风登陆，渔船回港，航班取消。", "颱風登陸，漁船回港，航班取消。"]).lines()
    assert (line.text, line.edited) == ("颱風登陸，漁船回港，航班取消。", False)
    assert "台风" in line.topic_words


def test_dropping_words_is_an_edit_and_dropping_a_link_is_not():
    assert not Stream(["青石桥被冲断。http://example.com/a"]).lines()[0].edited
    assert Stream(["青石桥被冲断。两岸的...展开全文c"]).lines()[0].edited


@pytest.mark.parametrize("words", [12, 40, 150])
def test_a_budget_of_words_is_used_and_not_exceeded(words):
    assert words / 2 < sum(map(count_words, Stream(stream(地震=200, 台风=100)).texts(0, words))) <= words


def test_an_evicted_post_leaves_the_summary_and_the_state():
    live = Stream(stream(地震=3))
    before = live.outcome()
    live.send(["台风登陆，渔船回港。"])
    assert "台风登陆，渔船回港。" in live.texts()
    live.delete([3])
    after = live.outcome()
    assert after[1] == before[1]
    assert [name for name in before[0] if before[0][name] != after[0][name]] == ["counts.totals"]


def test_the_paper_gives_one_line_for_each_topic():
    ids = [line.topic_id for line in Stream(stream(地震=200, 台风=100), PAPER).lines(100)]
    assert len(ids) == len(set(ids)) > 1


ODD_POSTS = ["", "好", "🙏", "#", "//@云:", "。。。", "1" * 30_000]
ODD_POSTS += [
    (unit * 10_000)[:10_000]
    for unit in ("龘", "（", "（）", "#云#", "@云 ", "好。", "1,", "L", "O云", "【云】", "云溪路")
]


@pytest.mark.parametrize(
    "settings", [DEFAULT, PAPER, BASELINES["Topic-based summary (LDA)"]], ids=["default", "paper", "lda"]
)
def test_odd_posts_break_nothing(settings):
    for post in ODD_POSTS:
        assert len(Stream([post], settings).lines()) <= 1
    assert Stream([*ODD_POSTS, "渔船回港避风。"], settings).lines()


def test_a_stream_with_no_words_passes_its_checkpoints():
    live = Stream([f"第{number}号" for number in range(CAPACITY + 10)])
    assert live.lines(1)[0].topic_id == "zh-0"
    assert np.isfinite(live.pipeline.state()["sample.measures"]).all()


@pytest.mark.parametrize(
    "changes",
    [
        {"graph_words": 16, "graph_links": 1, "resolution": 0.1, "topic_words": 1, "line_characters": 20},
        {"graph_words": 1024, "graph_links": 16, "resolution": 5, "topic_words": 30, "line_characters": 1000},
    ],
)
def test_the_extreme_settings_work(changes):
    assert len(Stream(stream(地震=100, 台风=100), msgspec.convert(changes, TasaSettings)).lines(5)) == 5


@pytest.mark.parametrize("changes", [{"graph_words": 10**6}, {"resolution": float("nan")}, {"tagger": "x"}, {"x": 1}])
def test_bad_settings_are_refused(changes):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(changes, TasaSettings)
