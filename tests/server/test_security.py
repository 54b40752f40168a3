"""TLS, tokens and what a server lets out. The posts are fictional."""

import ssl
import stat
import urllib.error
import urllib.request
from contextlib import suppress
from datetime import timedelta
from types import SimpleNamespace

import pytest

import fiction
from crisiswire import Client, NotFoundError, PermissionDeniedError, Post, Tls, UnauthenticatedError, UnavailableError
from crisiswire_server.security.folder import SecurityFolder
from receivers import free_port
from serving import ServerProcess, in_process, run, wait_until


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secured") / "data"
    lines = run("secure", "--data-dir", folder).stdout.splitlines()
    tokens = {line.split()[0]: line.split()[-1] for line in lines if " cw_" in line}
    authority = folder / "security" / "ca.pem"
    with ServerProcess(folder) as server:

        def connect(token):
            return Client(server.address, token=tokens.get(token, token), tls=Tls(authority))

        with connect("collector") as client:
            client.ingest("flood", [*fiction.posts("en", 30), Post(fiction.CALL, "call")])
            client.ingest("other", fiction.posts("en", 3))
        yield SimpleNamespace(server=server, folder=folder, tokens=tokens, authority=authority, connect=connect)


def _unless_missing(call):
    with suppress(NotFoundError):
        call("flood", "missing")


NOWHERE = f"http://127.0.0.1:{free_port()}/"
ACTIONS = {
    "summary": (lambda client: client.summary("flood"), "viewer responder admin"),
    "timeline": (lambda client: client.timeline("flood"), "viewer responder admin"),
    "export": (lambda client: client.export("flood"), "viewer responder admin"),
    "posts": (lambda client: list(client.posts("flood")), "viewer responder admin"),
    "marks": (lambda client: list(client.marks("flood")), "viewer responder admin"),
    "get": (lambda client: client.get_stream("flood"), "viewer responder admin"),
    "ingest": (lambda client: client.ingest("flood", ["Road closed"]), "collector responder admin"),
    "mark": (
        lambda client: client.delete_mark("flood", client.create_mark("flood", "call", "false").id),
        "responder admin",
    ),
    "cases": (lambda client: (list(client.cases("flood")), client.export_cases("flood")), "viewer responder admin"),
    "change a case": (
        lambda client: client.undo_case_change("flood", client.open_case("flood", "en-2")),
        "responder admin",
    ),
    "delete posts": (lambda client: client.delete_posts("flood", ["en-1"]), "admin"),
    "trust": (lambda client: client.set_trusted_authors("flood", ["desk"]), "admin"),
    "set a rule": (lambda client: client.set_alert_rule("flood", "desk", NOWHERE, triggers="denial"), "admin"),
    "list rules": (lambda client: client.alert_rules("flood"), "admin"),
    "test a rule": (lambda client: _unless_missing(client.test_alert_rule), "admin"),
    "delete a rule": (lambda client: _unless_missing(client.delete_alert_rule), "admin"),
    "retention": (lambda client: client.set_retention("flood", timedelta(days=9)), "admin"),
    "settings": (lambda client: (client.create_stream("new", preset="paper"), client.delete_stream("new")), "admin"),
}


@pytest.mark.parametrize("action", ACTIONS)
def test_each_call_needs_its_scope(secured, action):
    call, allowed = ACTIONS[action]
    for token in "viewer", "collector", "responder", "admin", "cw_wrong", None:
        with secured.connect(token) as client:
            if str(token) in allowed.split():
                call(client)
            else:
                with pytest.raises(PermissionDeniedError if token in secured.tokens else UnauthenticatedError):
                    call(client)


def is_known(secured, token):
    with secured.connect(token) as client, suppress(UnauthenticatedError):
        return list(client.streams())


def test_a_token_limited_to_a_stream_sees_no_other_and_revoking_it_ends_its_calls(secured):
    secret = run("tokens", "add", "local", "--scope", "admin", "--stream", "other", "--data-dir", secured.folder).stdout
    wait_until(lambda: is_known(secured, secret.strip()))
    with secured.connect(secret.strip()) as client:
        assert [stream.name for stream in client.streams()] == ["other"]
        me = client.who_am_i()
        assert (me.name, me.scopes, me.streams) == ("local", ["read", "write", "admin"], ["other"])
        for call in [call for call, _ in ACTIONS.values()] + [lambda client: client.delete_stream("flood")]:
            with pytest.raises(PermissionDeniedError):
                call(client)
        updates = iter(client.follow("other"))
        assert next(updates).post_count == 3
        assert run("tokens", "revoke", "local", "--data-dir", secured.folder).returncode == 0
        with pytest.raises(UnauthenticatedError, match="revoked"):
            next(updates)


def test_metrics_need_a_token_too(secured):
    def fetch(token):
        request = urllib.request.Request(
            f"{secured.server.web_url}metrics", headers={"Authorization": f"Bearer {token}"}
        )
        return (
            urllib.request.urlopen(request, context=ssl.create_default_context(cafile=secured.authority))
            .read()
            .decode()
        )

    metrics = fetch(secured.tokens["viewer"])
    assert all(name in metrics for name in ('posts_total{outcome="rejected"}', "backlog_posts", "ingest_seconds_count"))
    with pytest.raises(urllib.error.HTTPError, match="401"):
        fetch("cw_wrong")


def test_logs_and_files_give_nothing_away(secured):
    with secured.connect("cw_wrong") as client, pytest.raises(UnauthenticatedError):
        client.summary("flood")
    assert secured.server.events("call refused")
    stored = (secured.folder / "security" / "tokens.json").read_text()
    assert not any(secret in secured.server.log + stored for secret in ("cw_", "Mill Road", "Flood"))
    assert all(not stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [secured.folder, *secured.folder.rglob("*")])


def test_plain_connections_are_refused_and_mutual_tls_wants_a_certificate(secured, tmp_path):
    with Client(secured.server.address) as client, pytest.raises(UnavailableError):
        client.summary("flood")
    folder, token = SecurityFolder(secured.folder / "security"), secured.tokens["admin"]
    with in_process(tmp_path, security=folder, mutual_tls=True) as server:
        with Client(server.address, token=token, tls=Tls(secured.authority)) as client, pytest.raises(UnavailableError):
            list(client.streams())
        tls = Tls(secured.authority, folder.certificate("client"), folder.key("client"))
        with Client(server.address, token=token, tls=tls) as client:
            assert list(client.streams()) == []


@pytest.mark.parametrize("option", ["--listen", "--web-listen"])
def test_it_never_serves_beyond_loopback_without_authentication(tmp_path, option):
    result = run("serve", "--data-dir", tmp_path / "data", option, "0.0.0.0:0", timeout=60)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "crisiswire secure" in result.stderr


def test_securing_twice_replaces_nothing(secured):
    before = secured.authority.read_bytes()
    assert "--renew" in run("secure", "--data-dir", secured.folder).stderr
    assert secured.authority.read_bytes() == before


@pytest.mark.parametrize(("others", "mode"), [([], 0o700), (["notes.txt"], 0o755)])
def test_an_existing_folder_is_closed_unless_it_holds_other_things(tmp_path, others, mode):
    tmp_path.chmod(0o755)
    for name in others:
        (tmp_path / name).touch()
    with in_process(tmp_path):
        modes = [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in (".", "catalog.db", "streams")]
    assert modes == [mode, 0o600, 0o700]


def test_a_case_s_history_names_the_token_whatever_name_the_caller_gives(secured):
    with secured.connect("responder") as client:
        case = client.update_case("flood", client.open_case("flood", "en-3"), note="Seen", actor="admin")
    assert [change.actor for change in case.history] == ["responder", "admin (responder)"]
