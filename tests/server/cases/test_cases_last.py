"""Cases outlast crashes, backups, other owners, rebuilds and other readers."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from building import models
from crisiswire import Client, ConflictError
from crisiswire.v1.case_pb2 import ListCasesRequest
from crisiswire_engine.labels import Flag, Study
from crisiswire_server.owner.host import Host
from crisiswire_server.storage.store import Store
from dispatching import BIRCH, BIRCH_ID, ELM_ID, INSULIN, INSULIN_ID, POSTS, post
from serving import ServerProcess, in_process, run

pytestmark = pytest.mark.slow
UNTOUCHED = BIRCH.replace("40 Birch", "9 Ash").replace("0987", "0555")


def work(client):
    """A change of each kind, and the first posts of two cases erased."""
    client.ingest("flood", [*POSTS, post("copy", INSULIN, 5), post("ash", UNTOUCHED, 6), post("ash-2", UNTOUCHED, 7)])
    elm, birch, insulin = (client.case("flood", id) for id in (ELM_ID, BIRCH_ID, INSULIN_ID))
    elm, new = client.split_case("flood", elm, ["elm-again"])
    client.merge_cases("flood", birch, new)
    client.update_case("flood", insulin, assignee="Ann", note="Has a cool bag", address="8 Quarry Drive")
    client.undo_case_change("flood", client.update_case("flood", elm, status="resolved"))
    client.update_case("flood", client.open_case("flood", "missed", ["water"]), status="resolved")
    client.delete_posts("flood", ["insulin", "ash"])
    return list(client.cases("flood"))


def outline(cases):
    return {c.id: (c.version, c.status, c.assignee, sorted(c.call.post_ids), list(c.history)) for c in cases}


def test_cases_survive_sigkill_and_a_backup_that_is_read_again_from_the_log(tmp_path):
    with ServerProcess(tmp_path / "data") as server, Client(server.address) as client:
        before = work(client)
        assert sorted(outline(before)) == [1, 2, 3, 5, 7]
        server.kill()
    assert not run("backup", tmp_path / "backup", "--data-dir", tmp_path / "data").returncode
    assert not run("restore", tmp_path / "backup", "--data-dir", tmp_path / "restored").returncode
    for folder in "data", "restored":
        with in_process(tmp_path / folder) as server, Client(server.address) as client:
            assert outline(client.cases("flood")) == outline(before)


def test_a_new_owner_has_the_cases_and_the_old_one_overwrites_nothing(postgres):
    database = postgres.new_database()
    with (
        in_process(database) as first,
        in_process(database) as second,
        Client(first.address) as old,
        Client(second.address) as new,
    ):
        before = work(old)
        assert outline(new.cases("flood")) == outline(before)
        new.update_case("flood", before[0], assignee="Bo")
        with pytest.raises(ConflictError):
            old.update_case("flood", before[0], assignee="Cy")
        assert old.case("flood", before[0].id).assignee == "Bo"


class BlindReader:
    name = "blind"

    def notable(self, tokens, _labels):
        return np.ones(len(tokens), bool)

    def study(self, tokens):
        return [Study(Flag(0), 0, 0, ())] * len(tokens)


def test_cases_with_a_history_survive_a_reader_that_sees_no_call_in_them(tmp_path):
    with in_process(tmp_path) as server, Client(server.address) as client:
        before = work(client)
    blind = replace(models(), readers=dict.fromkeys(models().readers, BlindReader()))
    with closing(Host(Store.from_location(tmp_path), blind)) as host:
        assert outline(host.list_cases(ListCasesRequest(stream="flood")).cases) == outline(before)
