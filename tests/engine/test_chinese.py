"""Weibo's noise, negation and cut-offs. Every post here is fictional."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.lang import CHINESE
from crisiswire_engine.text.characters import fold
from crisiswire_engine.text.tokens import tokenize


def shown(text):
    return CHINESE.tidy(CHINESE.clean(text))


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("青石桥被冲断[泪][祈祷]", "青石桥被冲断"),
        ("青石桥被冲断 O网页链接", "青石桥被冲断"),
        ("青石桥被冲断。O青石桥现场直击", "青石桥被冲断。"),
        ("青石桥被冲断L云溪日报的微博视频", "青石桥被冲断"),
        ("青石桥被冲断 云溪日报的秒拍视频", "青石桥被冲断"),
        ("青石桥被冲断\u200b\u200b\ue627 ¡查看图片", "青石桥被冲断"),
        ("回复@小云:青石桥被冲断", "青石桥被冲断"),
        ("转发微博//@小云:青石桥被冲断", "// 青石桥被冲断"),
        ("青石桥被冲断 2云溪·青石镇", "青石桥被冲断 云溪·青石镇"),
        ("青石桥被冲断，两岸 \u200b...展开全文c", "青石桥被冲断，两岸…"),
        ("#云溪暴雨#青石桥被冲断", "云溪暴雨 青石桥被冲断"),
        ("青石橋被沖斷 O網頁鏈接", "青石橋被沖斷"),
    ],
)
def test_noise_is_removed(post, expected):
    assert shown(post) == expected


@pytest.mark.parametrize(
    "post",
    [
        "急需O型血",
        "三人CO中毒",
        "LNG罐车泄漏",
        "[辟谣]大坝没有垮",
        "[已解决]老人被困",
        "12号楼·东单元进水",
        "地铁2号线·云溪站停运",
        "据@云溪消防 通报，火已扑灭",
    ],
)
def test_what_only_looks_like_noise_stays(post):
    assert CHINESE.clean(post) == post


def test_cleaned_text_keeps_the_signs_of_hashtags():
    assert CHINESE.clean("#云溪暴雨#桥断了") == "#云溪暴雨#桥断了"


@pytest.mark.parametrize("text", ["没有人员伤亡", "暂无伤亡", "官方闢謠", "消息不实", "道路不通", "尚未恢复供电"])
def test_negations_are_found(text):
    assert CHINESE.negation.search(fold(text))


@pytest.mark.parametrize("text", ["水位不断上涨", "村庄被淹没", "无人机抵达", "未来三天有雨", "不幸遇难"])
def test_look_alikes_are_no_negations(text):
    assert not CHINESE.negation.search(text)


@pytest.mark.parametrize(
    ("post", "cut"),
    [
        ("桥断了，两岸的村 \u200b...展开全文c", True),
        ("桥断了，两岸的村...   ", True),
        ("桥断了。两岸...L云溪日报的微博视频", True),
        ("桥断了，两岸的村民， \u200b", True),
        ("桥断了，真难过……", False),
        ("桥断了。O青石桥现场直...", False),
        ("桥断了。", False),
    ],
)
def test_cut_off_posts_are_told_from_whole_ones(post, cut):
    assert bool(CHINESE.cut_off.search(post)) == cut


def test_words_newer_than_the_dictionary_are_kept_whole():
    assert tokenize(["雾霾严重，三人失联"], CHINESE).words(0)[::3] == ["雾霾", "失联"]


FRAGMENTS = ["\n", " ", "//@云:", "@云", "L", "O", "2", "·", "[", "]", "#", "|", "...", "展开全文", "的微博视频", "桥"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join), min_size=1, max_size=4))
def test_a_post_is_cleaned_the_same_in_any_batch(posts):
    assert CHINESE.clean_lines(posts) == "".join(CHINESE.clean(post) + "\n" for post in posts)


@pytest.mark.slow
def test_threads_that_start_together_set_the_segmenter_up_once():
    program = """
import time, rjieba
from concurrent.futures import ThreadPoolExecutor
from crisiswire_engine.lang import zh
add_word = rjieba.add_word
rjieba.add_word = lambda *word: time.sleep(0.01) or add_word(*word)  # Lets the other threads in.
with ThreadPoolExecutor(8) as threads:
    assert all("安置点" in words for words in threads.map(zh.segment, ["村民已到安置点。" * 5000] * 8))
assert zh._load_segmenter.cache_info().misses == 1
"""
    subprocess.run([sys.executable, "-c", program], check=True)
