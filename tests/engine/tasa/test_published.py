"""The published polishing. KEY_SENTENCE and TOPIC_SENTENCE are Table 2 of Ma et al., "Topic-based automatic
summarization algorithm for Chinese short text" (MBE, 2020). Every other post is fictional."""

import subprocess
import sys

import pytest

from crisiswire_engine.lang import CHINESE
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.tasa.published import filter_clauses, join_clauses, reorder, split_clauses, supplement
from crisiswire_engine.tasa.sample import slots_of
from crisiswire_engine.tasa.scoring import TopicScorer
from crisiswire_engine.tasa.tagging import tag
from crisiswire_engine.text.characters import fold
from scripted import Scripted

KEY_SENTENCE = (
    "【洪灾中,大学生村官的坚守】6月下旬以来,南方多省市遭遇连续强降雨,其中湖南、广西、江西三省灾情最为严重。"
    "据初步统计,截至7月4日,三省受灾群众达1726.92万人,因洪涝灾害直接导致死亡、失踪78人,农作物受灾面积1302.29千公顷,"
    "直接经济损失达425.63亿元。无情的洪灾面前,大学生村官们为了群?展开全文 c,6"
)
TOPIC_SENTENCE = (
    "无情的洪灾面前,截至7月4日,6月下旬以来,南方多省市遭遇连续强降雨,其中湖南、广西、江西三省灾情最为严重。"
    "因洪涝灾害直接导致死亡、失踪78人。"
)


def scorer(*words):
    """With no posts counted every IDF is zero, so only the topic words score."""
    return TopicScorer(TermCounts(), dict.fromkeys(slots_of(hash_words(words)).tolist(), 1.0), scaled=False)


@pytest.mark.parametrize("tagger", ["jieba", "rjieba"])
def test_table_2(tagger):
    """The paper prints no weights, so the topic words here are ours: one from each clause that it keeps."""
    clauses = split_clauses(CHINESE.tidy(CHINESE.clean(KEY_SENTENCE)), tagger)
    kept = filter_clauses(clauses, scorer("洪灾", "下旬", "南方", "灾情", "截至", "死亡"))
    assert fold(join_clauses(reorder(kept))) == TOPIC_SENTENCE


def test_a_clause_under_four_words_goes_whatever_it_scores():
    clauses = split_clauses("洪灾严重，据了解，洪灾冲毁了三座桥梁，村民们正在吃晚饭。", "rjieba")
    assert join_clauses(filter_clauses(clauses, scorer("洪灾"))) == "洪灾冲毁了三座桥梁。"


def test_three_clauses_are_not_filtered():
    clauses = split_clauses("天哪，据了解，洪灾冲毁了三座桥梁。", "rjieba")
    assert filter_clauses(clauses, scorer("洪灾")) == clauses


def test_numbers_are_not_split():
    assert [clause.text for clause in split_clauses("转移12,000人，损失3.5亿元", "rjieba")] == [
        "转移12,000人",
        "损失3.5亿元",
    ]


@pytest.mark.parametrize(
    ("text", "added"),
    [("太可怕了", ["凌晨", "成都", "地震"]), ("今天房屋倒塌", ["成都"]), ("今天{p=雅安}房屋倒塌", [])],
)
def test_supplement_adds_the_missing_time_place_and_event_in_that_order(text, added):
    doc, other = Scripted(f"0 a 2 {text}", "0 b 2 凌晨{p=成都}发生了地震").archive.docs([0, 1])
    words = dict.fromkeys(["地震", "成都", "凌晨"], other)
    assert supplement(split_clauses(doc.cleaned, "rjieba"), doc, words, "rjieba") == added


@pytest.mark.parametrize("tagger", ["jieba", "rjieba"])
@pytest.mark.parametrize(
    "text", ["龘" * 10_000, "9月5日 云溪\t发生m6.8级地震!" * 30, ""], ids=["rare", "mixed", "empty"]
)
def test_tags_cover_the_text(text, tagger):
    words = tag(text, tagger)
    assert "".join(word.text for word in words) == text
    assert all(text[word.start : word.end] == word.text for word in words)


@pytest.mark.slow
def test_jieba_leaves_the_temporary_folder_alone(tmp_path):
    program = "from crisiswire_engine.tasa.tagging import tag; print(tag('发生地震', 'jieba')[0].tag)"
    result = subprocess.run([sys.executable, "-c", program], env={"TMPDIR": str(tmp_path)}, capture_output=True)
    assert (result.stdout, result.stderr, list(tmp_path.iterdir())) == (b"v\n", b"", [])
