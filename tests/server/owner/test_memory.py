"""What keeps an owner's memory bounded. The posts are fictional."""

import numpy as np

import fiction
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.post_pb2 import Post
from crisiswire.v1.summary_pb2 import GetSummaryRequest
from crisiswire_server.owner import residents
from crisiswire_server.owner.host import Host, HostConfig
from crisiswire_server.owner.id_index import ROWS_IN_MEMORY, IdIndex


def test_the_id_index_keeps_every_key_as_it_grows_into_several_files(tmp_path):
    index, keys = IdIndex(tmp_path), np.random.default_rng(0).integers(1, 2**63, 3 * ROWS_IN_MEMORY, np.uint64)
    for start in range(0, len(keys), 50_000):
        chunk = keys[start : start + 50_000]
        index.reserve(start + len(chunk))
        index.add(chunk, np.arange(start, start + len(chunk)))
    assert (index.find(keys) == np.arange(len(keys))).all()
    assert (index.find(keys + np.uint64(2**63)) < 0).all()
    assert not list(tmp_path.iterdir())


def test_streams_that_leave_memory_come_back_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(residents, "MOST_OPEN", 2)
    host, summaries = Host.from_config(HostConfig(tmp_path, warm_up=False)), {}
    for name, count in zip("abcd", (1500, 20, 30, 40), strict=True):
        host.ingest(
            [ClassifyAndIngestRequest(stream=name, posts=[Post(text=p.text, id=p.id) for p in fiction.mixed(count)])]
        )
        summaries[name] = host.summary(GetSummaryRequest(stream=name))
    assert len(list(tmp_path.glob("streams/*-wal"))) == 2
    assert {name: host.summary(GetSummaryRequest(stream=name)) for name in summaries} == summaries
    host.close()
