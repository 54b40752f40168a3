import random

import pytest

from crisiswire_engine.places import Context, Gazetteer
from crisiswire_engine.places.context import LONGEST_WAIT, MEMORY, MOST_AREAS


def after(*posts):
    context = Context(Gazetteer.default())
    for names in posts:
        context.observe(names)
    return context


def within(context, *names):
    """The province of the first name, or its country."""
    place = context.resolve(names)[0]
    return place and context.gazetteer.label(place.lineage[:2][-1], "en")


@pytest.mark.parametrize("name", ["Springfield", "Washington County", "Georgia", "朝阳区", "Qzxwv"])
def test_an_unsure_name_has_no_place(name):
    assert within(after(), name) is None


@pytest.mark.parametrize(
    ("name", "other", "province"),
    [
        ("Paris", "Texas", "Texas"),
        ("London", "Ontario", "Ontario"),
        ("Springfield", "OR", "Oregon"),
        ("朝阳区", "长春", "Jilin"),
    ],
)
def test_the_posts_other_names_say_which_is_meant(name, other, province):
    assert within(after(), name, other) == province


@pytest.mark.parametrize(
    ("name", "seen", "province"),
    [("Springfield", "Eugene", "Oregon"), ("Georgia", "Florida", "Georgia"), ("朝阳区", "长春", "Jilin")],
)
def test_the_stream_says_which_is_meant(name, seen, province):
    context = after(*[[seen]] * 50)
    assert within(context, name) == province
    assert context.resolve([name])[0].lineage[0] == context.resolve([seen])[0].lineage[0]


def test_the_post_outweighs_the_stream():
    assert within(after(*[["Oregon"]] * 50), "Springfield", "Illinois") == "Illinois"


def test_a_famous_place_is_known_from_anywhere_and_a_village_only_nearby():
    context = after(*[["Oregon"]] * 50)
    assert [within(context, name) for name in ("Tokyo", "Jamaica", "Accumoli")] == ["Tokyo", "Jamaica", None]
    assert within(after(*[["Italy"]] * 50), "Accumoli") == "Lazio"


def test_a_list_of_countries_stays_one():
    assert [place.name for place in after().resolve(["Jamaica", "Cuba", "Mexico"])] == ["Jamaica", "Cuba", "Mexico"]


def test_a_shop_is_not_where_it_is_named_after():
    assert within(after(*[["福建"]] * 50), "北京烤鸭店") is None
    assert within(after(*[["福建"]] * 50), "屏南青石镇") == "Fujian"


def test_a_stream_that_moves_is_followed():
    assert within(after(*[["Oregon"]] * MEMORY, *[["Illinois"]] * 3 * MEMORY), "Springfield") == "Illinois"


def test_restoring_or_asking_changes_nothing_and_memory_is_bounded():
    world, chance = Gazetteer.default(), random.Random(0)
    names = [part.name for country in world.parts(0)[:60] for part in world.parts(country.id)[:20]]
    posts = [chance.sample(names, chance.randint(0, 2)) for _ in range(1500)]
    steady, restarted = after(*posts), after()
    for number, post in enumerate(posts):
        restarted.observe(post)
        restarted.resolve(post)
        if number % 37 == 0:
            state, restarted = restarted.state(), after()
            restarted.restore(state)
    assert {key: each.tolist() for key, each in restarted.state().items()} == {
        key: each.tolist() for key, each in steady.state().items()
    }
    assert restarted.resolve(names) == steady.resolve(names)
    assert len(steady.state()["areas"]) <= MOST_AREAS + 2 * LONGEST_WAIT
