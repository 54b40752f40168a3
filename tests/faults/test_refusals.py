"""What a server says when it cannot do as it is asked, and what it keeps to itself."""

import socket
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from grpc import StatusCode

from crisiswire import Client, CrisiswireError
from crisiswire_server.addresses import Address
from crisiswire_server.api.streams import StreamService
from crisiswire_server.errors import ServiceError
from crisiswire_server.logs import configure_logs
from serving import in_process, run

SECRET = b"cw_fictional-secret"


@pytest.mark.parametrize("option", ["listen", "web"])
@pytest.mark.parametrize("asked", ["127.0.0.1", "localhost"])
def test_a_port_in_use_is_named(tmp_path, asked, option):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = Address(asked, other.getsockname()[1])
        with pytest.raises(ValueError, match=f"{address} is in use"), in_process(tmp_path, **{option: address}):
            pass


def test_an_address_that_only_grpc_refuses_is_named(tmp_path):
    with (
        pytest.raises(ValueError, match="cannot listen on unix:"),
        in_process(tmp_path, listen=Path("/missing/socket")),
    ):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("command", [["serve", "--listen"], ["demo", "--no-browser", "--web-listen"]])
def test_a_port_in_use_gives_no_traceback(tmp_path, command):
    with socket.create_server(("127.0.0.1", 0)) as other:
        done = run(*command, f"127.0.0.1:{other.getsockname()[1]}", cwd=tmp_path)
    assert done.returncode == 1
    assert "is in use" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_an_error_keeps_its_reason_and_remedy_whatever_it_quotes(tmp_path, monkeypatch):
    async def refuse(self, caller, request):
        raise ServiceError(StatusCode.INVALID_ARGUMENT, "QUOTED", f"the cause {quotes.pop() * 20_000} the remedy")

    quotes = ["a", "%", "\n", "洪", "\U0001f30a", "\ud800"]
    monkeypatch.setattr(StreamService, "list_streams", refuse)
    with in_process(tmp_path) as server, Client(server.address) as client:
        while quotes:
            with pytest.raises(CrisiswireError, match=r"(?s)the cause.*the remedy") as refusal:
                list(client.streams())
            assert (refusal.value.code, refusal.value.reason) == (StatusCode.INVALID_ARGUMENT, "QUOTED")


def test_no_malformed_request_puts_its_token_in_the_log(tmp_path, capfd, caplog):
    configure_logs("debug")
    headers = [b"Authorization: Bearer " + SECRET + ending for ending in (b"\r", b"\0", b"\x7f", b"x" * 9000)]
    with in_process(tmp_path, web=Address("127.0.0.1", 0)) as server:
        for header in *headers, b"Authorization : " + SECRET, b"Content-Length: " + SECRET, SECRET:
            with socket.create_connection(("127.0.0.1", urlsplit(server.web_url).port)) as connection:
                connection.sendall(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n" + header + b"\r\n\r\n")
                assert b" 400 " in connection.recv(100)
    configure_logs("info")
    logged = capfd.readouterr().err + caplog.text
    assert "request failed" in logged
    assert SECRET.decode() not in logged
