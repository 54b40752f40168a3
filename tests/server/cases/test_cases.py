import asyncio
import csv
import io
import json
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from click.testing import CliRunner

from crisiswire import (
    AlreadyExistsError,
    AsyncClient,
    CaseFilter,
    Client,
    ConflictError,
    FailedPreconditionError,
    Filter,
    InvalidArgumentError,
    NotFoundError,
    ResourceExhaustedError,
)
from crisiswire.v1 import case_pb2 as pb
from crisiswire.v1.post_pb2 import PRECISION_SPOT, PRECISION_TOWN
from crisiswire_server.cli import commands
from dispatching import BIRCH, BIRCH_ID, ELM, ELM_ID, INSULIN_ID, MISSED, MISSED_ID, POSTS, START, post


@pytest.fixture
def client(server, stream):
    with Client(server.address) as client:
        client.ingest(stream, POSTS)
        yield client


@pytest.fixture
def update(client, stream):
    return lambda case_id, **change: client.update_case(stream, client.case(stream, case_id), **change)


@pytest.fixture
def listed(client, stream):
    return lambda **wanted: sorted(case.id for case in client.cases(stream, filter=CaseFilter(**wanted)))


@pytest.fixture
def needed(client, stream):
    def needed():
        summary = client.summary(stream)
        assert summary.need_count == len(summary.needs)
        return {need.case_id: sorted(need.post_ids) for need in summary.needs}

    return needed


ALL = {ELM_ID: ["elm", "elm-again"], BIRCH_ID: ["birch"], INSULIN_ID: ["insulin"]}


def test_needs_follow_a_case_s_status_and_every_change_can_be_undone(client, stream, update, needed):
    assert needed() == ALL
    case = update(ELM_ID, assignee="Boat 2", note="On the way", actor="desk")
    assert (case.status, case.assignee, needed()) == (pb.CASE_STATUS_ASSIGNED, "Boat 2", ALL)
    assert (case.history[0].actor, case.history[0].create_time.seconds > 0) == ("desk", True)
    for status in "resolved", "not-a-call":
        case = update(ELM_ID, status=status)
        assert ELM_ID not in needed()
        case = client.undo_case_change(stream, case, actor="night desk")
        assert (case.status, case.history[-1].undo_actor, needed()) == (pb.CASE_STATUS_ASSIGNED, "night desk", ALL)
    case = client.undo_case_change(stream, update(ELM_ID, note="Later"), case.history[0].id)
    assert (case.status, case.assignee) == (pb.CASE_STATUS_OPEN, "")
    assert [change.note for change in case.history if not change.HasField("undo_time")] == ["Later"]


def test_of_people_who_change_one_case_at_once_all_but_one_are_told(client, stream):
    read = client.case(stream, ELM_ID)

    def take(name):
        with suppress(ConflictError):
            return client.update_case(stream, read, assignee=name, actor=name).assignee

    with ThreadPoolExecutor(6) as pool:
        [winner] = filter(None, pool.map(take, "abcdef"))
    with pytest.raises(ConflictError, match=f"{winner} has changed case 1") as told:
        client.merge_cases(stream, client.case(stream, BIRCH_ID), read)
    assert told.value.reason == "CASE_CHANGED"
    assert [change.assignee for change in client.case(stream, ELM_ID).history] == [winner]


def test_a_merge_never_closes_a_call_and_keeps_both_ids(client, stream, update, needed):
    merged = client.merge_cases(stream, update(ELM_ID, status="resolved"), update(BIRCH_ID, assignee="Ann", note="n"))
    assert (merged.status, merged.assignee, len(merged.call.contacts)) == (pb.CASE_STATUS_ASSIGNED, "Ann", 2)
    assert needed() == {ELM_ID: ["birch", "elm", "elm-again"], INSULIN_ID: ["insulin"]}
    assert client.case(stream, BIRCH_ID) == merged
    assert client.undo_case_change(stream, merged).status == pb.CASE_STATUS_RESOLVED
    assert needed() == {BIRCH_ID: ["birch"], INSULIN_ID: ["insulin"]}


@pytest.mark.parametrize(("moved", "kept"), [("elm", "elm-again"), ("elm-again", "elm")])
def test_a_split_makes_an_open_case(client, stream, update, needed, moved, kept):
    left, new = client.split_case(stream, update(ELM_ID, assignee="Ann"), [moved])
    assert (left.id, left.assignee, new.assignee, new.status) == (ELM_ID, "Ann", "", pb.CASE_STATUS_OPEN)
    assert needed() == ALL | {ELM_ID: [kept], new.id: [moved]}
    assert client.undo_case_change(stream, new).id == ELM_ID
    assert needed() == ALL


@pytest.mark.parametrize("text", [MISSED, "Помогите, мы на крыше, вода поднимается"])
def test_a_person_opens_a_case_for_any_post(client, stream, needed, text):
    client.ingest(stream, [post("own", text + " 555-555-0777"), post("copy", text + " 555-555-0777")])
    case = client.open_case(stream, "own", ["medicine"])
    assert (case.call.text[: len(text)], case.call.contacts) == (text, ["555-555-0777"])
    assert needed() == ALL | {case.id: ["own"]}
    with pytest.raises(AlreadyExistsError, match=f"is in case {case.id}"):
        client.open_case(stream, "own")
    noted = client.update_case(stream, case, note="n")
    assert client.undo_case_change(stream, noted, case.history[0].id) is None
    assert client.count_cases(stream) == 3
    assert client.open_case(stream, "own").id == case.id


def test_a_corrected_place_reaches_the_needs_and_says_how_exact_it_is(client, stream, update, listed):
    assert update(BIRCH_ID, address="41 Birch Road, Kathmandu").call.position.precision == PRECISION_TOWN
    [need] = [need for need in client.summary(stream).needs if need.case_id == BIRCH_ID]
    assert (need.place, need.position.name) == ("41 Birch Road, Kathmandu", "Kathmandu")
    assert (listed(place="Nepal"), listed(place="41 birch"), listed(place="40 Birch")) == ([BIRCH_ID], [BIRCH_ID], [])
    update(ELM_ID, address="12 Elm Street, Pokhara")
    for place, ids in ("Nepal", [ELM_ID, BIRCH_ID]), ("Houston", []):
        assert sorted(need.case_id for need in client.summary(stream, filter=Filter(place=place)).needs) == ids
    assert not update(BIRCH_ID, address="Behind the qqzx").call.HasField("position")
    call = update(ELM_ID, point=(0.0, 0.0)).call
    assert (call.place[:13], call.position.precision, call.position.latitude) == ("12 Elm Street", PRECISION_SPOT, 0)


def test_later_posts_flag_a_case_and_copies_do_not(client, stream, update, needed, listed):
    client.ingest(
        stream, [post("safe", "Update: the family at 12 Elm Street, Houston has been rescued and is safe", 5)]
    )
    case = client.case(stream, ELM_ID)
    assert (case.flag, case.flag_post.id, case.status) == (pb.CASE_FLAG_RESCUED, "safe", pb.CASE_STATUS_OPEN)
    assert update(ELM_ID, assignee="Ann").flag
    assert not update(ELM_ID, status="resolved").flag
    client.ingest(stream, [post("copy", ELM, 70), post("retweet", f"RT @by_elm: Please share {ELM}", 71)])
    assert (listed(flagged=True), ELM_ID in needed()) == ([], False)
    client.ingest(stream, [post("plea", "Nobody came! Still trapped at 12 Elm Street, need rescue 555-555-0142", 72)])
    case = client.case(stream, ELM_ID)
    assert (case.flag, case.flag_post.id, ELM_ID in needed()) == (pb.CASE_FLAG_FRESH_PLEA, "plea", True)
    assert not update(ELM_ID, dismiss_flag=True).flag
    assert ELM_ID not in needed()


def test_the_later_of_a_mark_and_a_status_holds(client, stream, update):
    update(ELM_ID, assignee="Ann")
    mark = client.create_mark(stream, "elm-again", "resolved")
    assert client.case(stream, ELM_ID).status == pb.CASE_STATUS_RESOLVED
    client.delete_mark(stream, mark.id)
    assert client.case(stream, ELM_ID).status == pb.CASE_STATUS_ASSIGNED
    client.create_mark(stream, "elm", "false")
    assert client.case(stream, ELM_ID).status == pb.CASE_STATUS_NOT_A_CALL
    assert update(ELM_ID, status="open").status == pb.CASE_STATUS_OPEN


def test_erasing_a_post_erases_its_text_from_cases(client, stream, update, listed):
    update(ELM_ID, assignee="Ann", note=f"They wrote: {ELM[:50]} Bring rope")
    update(BIRCH_ID, status="resolved", note="Done")
    update(INSULIN_ID, assignee="Bo")
    client.delete_posts(stream, ["elm", "birch", "insulin"])
    elm, insulin = client.cases(stream)
    assert (elm.id, elm.assignee, elm.call.post_ids) == (ELM_ID, "Ann", ["elm-again"])
    assert elm.history[0].note.replace(" ", "") == "Theywrote:[erased]Bringrope"
    assert (insulin.assignee, insulin.HasField("call")) == ("Bo", False)
    update(INSULIN_ID, status="resolved")
    client.delete_posts(stream, ["missed"])
    assert listed() == [ELM_ID]


def test_filters_and_counts(client, stream, update, listed):
    update(ELM_ID, assignee="Ann")
    update(BIRCH_ID, status="resolved")
    assert listed(statuses=["open", "resolved"]) == listed(assignee="") == [BIRCH_ID, INSULIN_ID]
    assert listed(assignee="ann") == listed(place="Texas") == listed(end_time=START + timedelta(hours=1)) == [ELM_ID]
    assert (listed(kinds=["blood", "rescue"], ids=[ELM_ID]), listed(kinds="blood")) == ([ELM_ID], [])
    assert listed(place="quarry drive", active=True) == [INSULIN_ID]
    assert listed(start_time=START + timedelta(hours=2)) == listed(ids=[INSULIN_ID, 99]) == [INSULIN_ID]
    assert listed(area=(51, -4, 52, -3)) == listed(place="Wales") == [BIRCH_ID]
    assert sorted(listed(positioned=True) + listed(positioned=False)) == listed()
    page = client._caller().ask(pb.ListCasesRequest(stream=stream, filter=CaseFilter(active=True).message()))
    assert (page.total_count, page.assignees) == (2, ["Ann"])
    assert page.counts == pb.CaseCounts(open=1, assigned=1, resolved=1, active=2)


@pytest.mark.parametrize("order", [None, "newest", "oldest"])
def test_paging_gives_each_case_once_while_calls_arrive(client, stream, order):
    def neighbours(numbers):
        return [post(str(n), BIRCH.replace("40", str(n)).replace("0987", str(n)), 5 + n % 3) for n in numbers]

    client.ingest(stream, neighbours(range(1000, 1020)))
    whole, seen = [case.id for case in client.cases(stream, order=order)], []
    for case in client.cases(stream, order=order, page_size=4):
        seen.append(case.id)
        client.ingest(stream, neighbours([2000 + len(seen)]))
    assert (seen, len(whole)) == (whole, 23)


def test_exports_are_masked_and_safe_to_open(client, stream, update, tmp_path):
    update(ELM_ID, assignee="=cmd()", note="+1 ring 5550123 \u202e", address="@12 Elm")
    masked, whole = (client.export_cases(stream, show_phones=shown).content.decode() for shown in (False, True))
    assert "555" not in masked
    assert "555-555-0142" in whole
    rows = list(csv.DictReader(io.StringIO(masked.removeprefix("\ufeff"))))
    assert [row["id"] for row in rows] == ["1", "2", "3"]
    assert (rows[0]["assignee"], rows[0]["address"], rows[0]["notes"][:3]) == ("'=cmd()", "'@12 Elm", "'+1")
    assert (rows[1]["longitude"], rows[1]["precision"]) == ("-3.25", "spot")
    (path := tmp_path / "cases.geojson").write_bytes(client.export_cases(stream, "geojson").content)
    assert "555" not in path.read_text()
    assert "\u202e" not in path.read_text()
    read = subprocess.run(["ogrinfo", "-al", path], capture_output=True, text=True, check=True).stdout
    assert "Feature Count: 3" in read
    assert "POINT (-3.25 51.5)" in read
    assert json.loads(client.export_cases(stream, "geojson", filter=CaseFilter(ids=[99])).content)["features"] == []


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({}, InvalidArgumentError),
        ({"status": 9}, InvalidArgumentError),
        ({"point": (91, 0)}, InvalidArgumentError),
        ({"point": (float("nan"), 0)}, InvalidArgumentError),
        ({"assignee": "a\x1b[2J"}, InvalidArgumentError),
        ({"note": "n" * 2001}, ResourceExhaustedError),
    ],
)
def test_a_bad_change_is_refused_whole(client, stream, update, change, error):
    with pytest.raises(error):
        update(ELM_ID, **change)
    assert not client.case(stream, ELM_ID).history


def test_bad_requests_name_their_cause(client, stream):
    elm = client.case(stream, ELM_ID)
    for error, cause, attempt in [
        (NotFoundError, "no case 99", lambda: client.case(stream, 99)),
        (NotFoundError, "no case -9", lambda: client.case(stream, -(2**63))),
        (NotFoundError, "no post 'x'", lambda: client.open_case(stream, "x")),
        (NotFoundError, "no change left", lambda: client.undo_case_change(stream, elm)),
        (NotFoundError, "no event 'x'", lambda: client.count_cases(stream, filter=CaseFilter(event="x"))),
        (InvalidArgumentError, "with itself", lambda: client.merge_cases(stream, elm, elm)),
        (InvalidArgumentError, "not in case 1", lambda: client.split_case(stream, elm, ["birch"])),
        (InvalidArgumentError, "but not all", lambda: client.split_case(stream, elm, elm.call.post_ids)),
        (InvalidArgumentError, "but not all", lambda: client.split_case(stream, elm, [])),
        (InvalidArgumentError, "no kind", lambda: client.open_case(stream, "missed", [99])),
        (InvalidArgumentError, "CSV or GeoJSON", lambda: client.export_cases(stream, "html")),
    ]:
        with pytest.raises(error, match=cause):
            attempt()


@pytest.mark.parametrize("seed", range(4))
def test_merges_splits_and_undos_in_any_order_keep_each_post_in_one_case(client, stream, seed):
    rng = random.Random(seed)
    for _ in range(25):
        cases = list(client.cases(stream))
        assert sorted(id for case in cases for id in case.call.post_ids) == ["birch", "elm", "elm-again", "insulin"]
        assert all(case.call.post_ids for case in cases)
        case, other = rng.choice(cases), rng.choice(cases)
        standing = [change.id for change in case.history if not change.HasField("undo_time")]
        if standing and rng.random() < 0.4:
            with suppress(FailedPreconditionError):
                client.undo_case_change(stream, case, rng.choice(standing))
        elif len(case.call.post_ids) > 1 and rng.random() < 0.6:
            client.split_case(stream, case, [rng.choice(case.call.post_ids)])
        elif case != other:
            client.merge_cases(stream, case, other)


@pytest.mark.usefixtures("client")
def test_the_async_client_has_cases(server, stream):
    async def work():
        async with AsyncClient(server.address) as client:
            await client.update_case(stream, await client.case(stream, ELM_ID), status="resolved")
            return [case.id async for case in client.cases(stream, filter=CaseFilter(statuses="resolved"))]

    assert asyncio.run(work()) == [ELM_ID]


@pytest.mark.usefixtures("client")
def test_the_command_line(server, stream, tmp_path):
    def cases(*arguments, code=0):
        done = CliRunner().invoke(commands, ["cases", *map(str, arguments), "--server", server.address])
        assert done.exit_code == code, done.output
        return done.output

    assert "case 1 · ASSIGNED · Ann" in cases("update", stream, 1, "--assignee", "Ann", "--point", -1.5, -2)
    assert "has changed case 1" in cases("update", stream, 1, "--note", "n", "--version", 0, code=1)
    assert f"case {MISSED_ID} · OPEN · water" in cases("open", stream, "missed", "--kind", "water")
    assert "night desk · merged · cases 1 and 2" in cases("merge", stream, 1, 2, "--actor", "night desk")
    assert "UNDONE" in cases("undo", stream, 1)
    assert "case 4 · OPEN" in cases("split", stream, 1, "elm-again")
    assert f"id elm: {ELM}" in cases("show", stream, 1)
    assert json.loads(cases(stream, "--status", "assigned", "--format", "json"))["assignee"] == "Ann"
    cases("export", stream, "-o", tmp_path / "cases.geojson")
    assert len(json.loads((tmp_path / "cases.geojson").read_text())["features"]) == 5
