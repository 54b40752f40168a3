"""Every post here is fictional."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.places import Area, Gazetteer, Level, cache, name_classes
from crisiswire_engine.places.keys import FIRST, LATER, PARTLY, WHOLE
from crisiswire_engine.text.tokens import tokenize


@pytest.fixture(scope="module")
def world():
    return Gazetteer.default()


def lineage(world, name, language="en"):
    return " > ".join(world.label(id, language) for id in world.candidates(name)[0].lineage)


@pytest.mark.parametrize(
    ("names", "place"),
    [
        (
            "New Zealand|#NewZealand|new zealand|NEW ZEALAND|NZ|New Zealand's|新西兰|紐西蘭|northern New Zealand",
            "New Zealand",
        ),
        ("Oregon|OR|Ore.|Oregons|the State of Oregon|Oregon coast", "United States > Oregon"),
        ("Lane County|lane co.|#LaneCounty|Lane County, Oregon", "United States > Oregon > Lane County"),
        ("Ft. Worth|Fort Worth TX|downtown Fort Worth", "United States > Texas > Tarrant County > Fort Worth"),
        ("Québec province|Province of Quebec|QC", "Canada > Quebec"),
        ("陕西|陕西省|陝西|Shaanxi|陕西北部", "China > Shaanxi"),
        (
            "屏南|屏南县|屏南縣|福建宁德屏南|福建省宁德市屏南县青石村3组|屏南县城|位于屏南县",
            "China > Fujian > Ningde > Pingnan",
        ),
        ("黔东南|黔东南州|黔东南苗族侗族自治州", "China > Guizhou > Qiandongnan"),
    ],
)
def test_a_place_is_known_by_each_way_to_write_it(world, names, place):
    assert {name: lineage(world, name) for name in names.split("|")} == dict.fromkeys(names.split("|"), place)


@pytest.mark.parametrize(
    "name", ["", " ", "#", "\n", "\ud800", "Asia", "the east coast", "宁德东路", "Qzxwv", "Rome " * 99]
)
def test_what_names_no_one_place_has_no_candidates(world, name):
    assert world.candidates(name) == []


def test_places_have_a_position_a_level_and_labels(world):
    city, country = world.candidates("Lyon")[0], world.candidates("France")[0]
    assert (city.level, round(city.lat), round(city.lon)) == (Level.TOWN, 46, 5)
    assert (city.inside(country), country.inside(city), city.inside(city)) == (True, False, True)
    assert (world.get(city.id), world.get(1), world.nearest_town(city.lat, city.lon)) == (city, None, city)
    assert city.km_from(world.candidates("Paris")[0]) == pytest.approx(392, abs=5)
    assert (country.covers(city.lat, city.lon), city.covers(country.lat, country.lon)) == (True, False)
    assert lineage(world, "Ningde", "zh") == "中国 > 福建省 > 宁德市"


def test_an_area_may_cross_the_antimeridian(world):
    suva = world.candidates("Suva")[0]
    assert (suva.in_area(Area(-30, 170, 0, -170)), suva.in_area(Area(-30, -170, 0, 170))) == (True, False)


def test_every_place_is_on_the_map_and_leads_up_to_a_country(world):
    index = world.indexes[0]
    columns = index.columns
    assert np.isin(columns["parent"][columns["level"] != Level.COUNTRY], index.ids).all()
    assert ((abs(columns["lat"]) <= 90) & (abs(columns["lon"]) <= 180) & (columns["radius_km"] > 0)).all()
    assert (np.diff(index.ids) > 0).all()
    assert (np.bincount(columns["level"])[1:] > [240, 3000, 25_000, 200_000]).all()


def test_tokens_are_classed_by_their_part_in_a_name():
    tokens = tokenize(["qzx Sierra Leone", "Sierra", "Leone qzx #sierraleone Kenya's"], ENGLISH)
    bounds = zip(tokens.starts, tokens.ends, name_classes(tokens).tolist(), strict=True)
    classes = [(tokens.folded[start:end], divmod(each, 4)) for start, end, each in bounds]
    assert classes[:3] == [("qzx", (0, 0)), ("sierra", (1, FIRST)), ("leone", (1, LATER))]
    assert ("leone", (1, LATER)) not in classes[3:]
    assert classes[-2:] == [("sierraleone", (1, WHOLE)), ("kenya's", (1, PARTLY))]


def test_the_shortlist_holds_the_posts_that_name_anything_inside(world):
    posts = ["Eugene flooded", "#PortlandStrong", "Oregons roads", "Lane County", "Nairobi flooded", "", "qzx"]
    tokens, oregon = tokenize(posts, ENGLISH), world.candidates("Oregon")[0]
    assert world.may_name(oregon, tokens.codes, tokens.lines).astype(bool).tolist() == [True] * 4 + [False] * 3
    tokens = tokenize(["今天屏南县停电", "成都停电"], CHINESE)
    assert world.may_name(world.candidates("福建")[0], tokens.codes, tokens.lines).astype(bool).tolist() == [
        True,
        False,
    ]


@pytest.fixture
def builds(world, tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(cache, "_built", lambda: made.append(1) or world.indexes[0])
    return made


def test_many_openers_index_once_and_a_damaged_cache_is_made_again(world, builds, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: Gazetteer([cache.world_index()]).name, range(4))) == {world.name}
    assert len(builds) == 1
    file = next(tmp_path.rglob("keys.npy"))
    file.write_bytes(file.read_bytes()[:1000])
    assert lineage(Gazetteer([cache.world_index()]), "Kenya") == "Kenya"
    assert (len(builds), file.stat().st_size > 1000) == (2, True)


def test_a_cache_that_cannot_be_written_is_done_without(builds, tmp_path):
    (tmp_path / "crisiswire").touch()
    assert (lineage(Gazetteer([cache.world_index()]), "Kenya"), len(builds)) == ("Kenya", 1)


def test_a_small_word_is_no_place_unless_it_has_capitals(world):
    assert [bool(world.candidates(name)) for name in ("us", "in", "or", "US")] == [False, False, False, True]
