"""Every place here is fictional."""

import json

import pytest

from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.places import Context, Gazetteer, Level
from crisiswire_engine.text.tokens import tokenize

CSV = "name,lat,lon,aliases\nAlder Camp,44.05,-123.09,The Alders|桤木营地\nSpringfield,44.06,-123.1,\n"


@pytest.fixture
def load(tmp_path):
    def loaded(content):
        (tmp_path / "own").write_bytes(content if isinstance(content, bytes) else content.encode())
        return Gazetteer.from_files([tmp_path / "own"])

    return loaded


def collection(geometry, **properties):
    feature = {"type": "Feature", "geometry": geometry, "properties": properties}
    return json.dumps({"type": "FeatureCollection", "features": [feature]})


def test_own_places_are_found_preferred_and_lie_inside_the_worlds(load):
    gazetteer = load(CSV)
    camp, by_alias, springfield, oregon = Context(gazetteer).resolve(
        ["#AlderCamp", "桤木营地", "Springfield", "Oregon"]
    )
    assert (camp, camp.level, camp.lat, camp.lon) == (by_alias, Level.SITE, 44.05, pytest.approx(-123.09))
    assert camp.inside(oregon) and camp.inside(gazetteer.candidates("Eugene")[0])
    assert (springfield.level, gazetteer.label(camp.id, "zh"), camp.id < 2**62) == (Level.SITE, "桤木营地", True)
    tokens = tokenize(["the alders", "qzx"], ENGLISH)
    assert gazetteer.may_name(oregon, tokens.codes, tokens.lines).astype(bool).tolist() == [True, False]


def test_the_name_follows_the_content_and_ids_outlast_an_edit(load):
    one, other = load(CSV), load(CSV + "Birch Camp,44,-123\n")
    assert len({Gazetteer.default().name, one.name, other.name}) == 3
    assert one.candidates("Alder Camp") == other.candidates("Alder Camp")


@pytest.mark.parametrize(
    "saved",
    [
        CSV.encode("utf-8-sig"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.encode("gb18030"),
        CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        "\n" + CSV.replace("name,lat,lon", "Name, Latitude ,LONGITUDE") + ",,,\n\n",
        CSV + CSV.partition("\n")[2],
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_is_the_same(load, saved):
    assert load(saved).name == load(CSV).name


def test_a_polygon_gives_a_point_and_a_reach(load):
    ring = [[-123.1, 44.0], [-123.0, 44.0], [-123.0, 44.1], [-123.1, 44.1], [-123.1, 44.0]]
    ward = load(collection({"type": "Polygon", "coordinates": [ring]}, NAME="Ward Nine")).candidates("ward nine")[0]
    assert (ward.lat, ward.lon, ward.radius_km) == pytest.approx((44.05, -123.05, 6.85), abs=0.05)


def test_a_place_may_say_what_it_is_within(load):
    gazetteer = load("name,lat,lon,level,within\nOld Vale,44,-123,county,Oregon\nAlder Camp,44,-123,,Old Vale\n")
    labels = [gazetteer.label(id, "en") for id in gazetteer.candidates("Alder Camp")[0].lineage]
    assert labels == ["United States", "Oregon", "Old Vale", "Alder Camp"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "lacks lat, lon, name"),
        ("name,lat\nAlder,1", "lacks lon"),
        ("name,lat,lon\n", "holds no place"),
        ("name,lat,lon\nAlder,-123,44", "line 2: lat must be a number from -90 to 90"),
        ("name,lat,lon\nAlder,1,2\nBirch,1,nan", "line 3: lon must be"),
        ("name,lat,lon\nAlder, Upper,1,2", "line 2 has more cells"),
        ("name,lat,lon\n,1,2", "line 2: a name"),
        ("name,lat,lon,level\nAlder,1,2,hamlet", "level must be one of"),
        ("name,lat,lon,within\nAlder,1,2,Oregon", "within 'Oregon'"),
        ("name,lat,lon,within\nAlder,1,2,\nBirch,1,2,Alder\nAlder,1,2,Birch\nCedar,x,2,", "line 5: lat"),
        ('{"type": "FeatureCollection"', "line 1 column"),
        ('{"type": "Point"}', "must be a GeoJSON FeatureCollection"),
        (collection(None, name="Alder"), "feature 1 needs"),
        (collection({"type": "Point", "coordinates": []}, name="Alder"), "feature 1"),
        (collection({"type": "Point", "coordinates": [500_000, 4_800_000]}, name="Alder"), "feature 1: .*WGS 84"),
        (b"PK\x03\x04\xff\x00\x81\x00\x9d", "save it as CSV|first row"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(ValueError, match=f"gazetteer .*own.*({cause})"):
        load(content)
