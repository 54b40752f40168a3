"""Data folders that releases wrote must open whole. The archives are never remade, and their posts are fictional."""

import tarfile
from pathlib import Path

import pytest

import fiction
from crisiswire import Client, Post
from crisiswire_server.storage.schema import FORMAT_VERSION
from serving import in_process


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_a_folder_of_each_format_opens_whole(tmp_path, version):
    with tarfile.open(Path(__file__).with_name(f"format-{version}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    with in_process(tmp_path) as server, Client(server.address) as client:
        (stream,) = client.streams()
        assert (stream.name, stream.preset, dict(stream.settings)) == ("洪水", "paper", {"dcbrts.clusters": "7"})
        assert (stream.post_count, stream.retention.ToTimedelta().days) == (7, 36_500)
        posts = {each.post.id: each.post for each in client.posts("洪水")}
        assert (posts["call"].text, posts["call"].author) == (fiction.CALL, "mill")
        assert posts["bridge"].create_time.seconds == fiction.at(3).timestamp()
        again = [*fiction.tolls(7, 1), Post("To be erased", "erased"), "http://x.example"]
        assert client.ingest("洪水", again).already_stored == 5
        client.ingest("洪水", ["RT @desk: Alderby dam has burst, the town is being evacuated"])
        summary = client.summary("洪水")
        assert (summary.figures[0].value, summary.needs[0].post_ids) == (7, ["call"])
        assert "青岚大桥" in summary.items[-1].text
        assert "dam has burst" not in str(summary)
