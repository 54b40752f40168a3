"""The post and the operator's place are fictional."""

import pytest

from crisiswire import Client
from crisiswire_server.embedded import embedded
from crisiswire_server.owner.host import HostConfig
from crisiswire_server.server import ServerConfig


@pytest.mark.slow
def test_a_restart_with_a_gazetteer_places_stored_posts_by_it(tmp_path):
    def serving(*files):
        return embedded(ServerConfig(HostConfig(tmp_path / "data", gazetteer_files=files, warm_up=False)))

    def located(client):
        return [(round(place.latitude), place.within[-1]) for post in client.posts("s") for place in post.places]

    (tmp_path / "own.csv").write_text("name,lat,lon\nNairobi,44.05,-123.09\n")
    with serving() as server, Client(server.address) as client:
        client.ingest("s", ["Floods have killed 12 people in Nairobi, officials say"])
        assert located(client) == [(-1, "Kenya")]
    with serving(tmp_path / "own.csv") as server, Client(server.address) as client:
        assert located(client) == [(44, "United States")]
