"""What every pipeline and every choice of settings must keep to. The posts are fictional."""

import numpy as np
import pytest

import fiction
from building import models
from crisiswire_engine import snapshot
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.memory import MemoryLog, Post
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.selection import count_words
from crisiswire_engine.settings import resolve
from crisiswire_engine.stream import Stream as Engine

CHOICES = {
    "default": ("default", {}),
    "paper": ("paper", {}),
    "dbscan": ("paper", {"dcbrts.seeding": "dbscan", "dcbrts.cluster_size": "average-linkage", "dcbrts.alpha": "0.5"}),
    "hierarchical": ("paper", {"dcbrts.seeding": "hierarchical", "dcbrts.ranking": "luhn"}),
}


class Stream:
    def __init__(self, choice="default"):
        preset, changes = CHOICES[choice]
        self.settings = resolve(preset, changes | {"dcbrts.initial_posts": "100"})
        self.log, self.shelf = MemoryLog(models()), {}
        self.state = self.fresh()

    def fresh(self):
        return Engine(self.settings, models(), self.log, self.shelf, Marks())

    def add(self, texts, size=500):
        for start in range(0, len(texts), size):
            self.state.add(self.log.append([Post(text) for text in texts[start : start + size]]))
        return self

    def restart(self):
        saved, self.state = snapshot.encode(self.state.state()), self.fresh()
        self.state.restore(snapshot.decode(saved))

    def items(self, items=20, words=0):
        return self.state.briefing(Query(Budget(items, words))).items

    def lines(self, **budget):
        return [(item.line.text, item.line.topic_id, item.statement.posts) for item in self.items(**budget)]


def mixed(count):
    return [post.text for post in fiction.mixed(count)]


@pytest.mark.parametrize("choice", CHOICES)
def test_an_empty_stream_and_a_first_post(choice):
    stream = Stream(choice)
    stream.restart()
    assert stream.lines() == []
    first = "Flood water has closed the Alderby bridge, police say"
    assert [text for text, *_ in stream.add([first]).lines()] == [first]


@pytest.mark.parametrize("choice", CHOICES)
def test_batches_restarts_and_questions_change_nothing(choice):
    texts, calm, troubled = mixed(700), Stream(choice), Stream(choice)
    cuts = [0, *sorted(np.random.default_rng(0).choice(700, 6)), 700]
    for size, start, stop in zip([1, 7, 64, 3, 500, 2, 33], cuts, cuts[1:], strict=False):
        troubled.add(texts[start:stop], size).lines(items=3)
        troubled.restart()
    assert troubled.lines() == calm.add(texts).lines() != []


@pytest.mark.slow
def test_state_stops_growing_and_holds_no_text():
    stream, sizes = Stream(), []
    for seed in range(3):
        stream.add([f"{text} tag{seed}x{i}" for i, text in enumerate(fiction.texts("en", 6000, seed))])
        sizes.append(sum(array.nbytes for array in stream.state.state().values()))
    assert sizes[2] < 1.05 * sizes[0]  # The journal's open page and the trackers fill and empty.
    content = b"".join(array.tobytes() for array in stream.state.state().values()).lower()
    assert b"alderby" not in content


@pytest.mark.parametrize("words", [30, 45, 80, 300])
def test_a_budget_of_words_is_kept_and_shared(words):
    items = Stream().add(mixed(300)).items(items=0, words=words)
    assert words / 2 < sum(count_words(item.line.text) for item in items) <= words
    assert words < 45 or {item.line.source.language.code for item in items} == {"en", "zh"}


def test_a_small_language_keeps_one_item():
    items = (
        Stream().add([*fiction.texts("en", 300), "云岭县发生6.1级地震，已造成12人死亡，多处房屋倒塌。"]).items(items=5)
    )
    assert [item.line.source.language.code for item in items] == ["en"] * 4 + ["zh"]


def test_no_fact_is_stated_twice_and_retweets_support_their_line():
    fact = "Dam above Corvale has cracked, residents told to evacuate to high ground"
    texts = [*fiction.texts("en", 200), fact, *(f"RT @desk{i}: {fact}" for i in range(40)), f"BREAKING: {fact}"]
    (item,) = [item for item in Stream().add(texts).items() if "Dam above" in item.line.text]
    assert (item.statement.posts, "RT" in item.line.text) == (42, False)


def test_a_whole_post_is_preferred_to_its_cut_off_copies():
    whole = "Dam above Corvale has cracked and residents are told to evacuate to the high school on Ridge Lane"
    texts = [*fiction.texts("en", 100), *[f"RT @desk: {whole[:70]}…"] * 30, whole]
    assert [text for text, *_ in Stream().add(texts).lines() if "Dam above" in text] == [whole]


def test_a_small_event_keeps_its_line_beside_a_large_one():
    small = [
        f"{lead} chemical plant explosion in Norhaven injures workers, toxic smoke spreading"
        for lead in ("Huge", "A", "Major")
    ]
    texts = [*small, *fiction.texts("en", 2000)]
    assert any("Norhaven" in text for text, *_ in Stream().add(texts).lines())


def test_a_social_event_is_summarized_though_nothing_is_situational():
    texts = [f"omg I love the new Lumen album so much, track {n} is my favourite song" for n in range(30)]
    assert "Lumen album" in Stream().add(texts).lines()[0][0]


def test_topic_ids_outlast_the_seeding_and_later_posts():
    fact = "Chemical plant explosion in Norhaven injures workers, toxic smoke spreading"
    stream = Stream().add([f"{fact} {ending}" for ending in ("east", "west", "north", "fast", "now", "again")])
    (before,) = {topic for _, topic, _ in stream.lines()}
    assert {topic for text, topic, _ in stream.add(list(fiction.texts("en", 500))).lines() if "Norhaven" in text} == {
        before
    }


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("best", {}, "no preset"),
        ("paper", {"dcbrts.size": "1"}, "no setting"),
        ("paper", {"dcbrts.clusters": "0"}, "dcbrts.clusters"),
    ],
)
def test_a_bad_setting_is_named(preset, changes, message):
    with pytest.raises(ValueError, match=message):
        resolve(preset, changes)
