"""Encodings, gzip, limits and live feeds. All posts are fictional."""

import gzip
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from crisiswire_server.files import BadRow, FileError, FilePost, read_posts
from crisiswire_server.files.source import BLOCK_BYTES, MAX_RECORD_CHARACTERS

ENGLISH = ["The café isn’t open", "It’s 5°C in the shelter"]
CHINESE = ["青川镇大桥已经封闭，三人受伤", "山前街急需饮用水和棉被"]
TRADITIONAL = ["青川鎮大橋已經封閉，三人受傷", "山前街急需飲用水和棉被"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def table(texts):
    return "id,text\r\n" + "".join(f"{number},{text}\r\n" for number, text in enumerate(texts))


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [
        *((ENGLISH, encoding) for encoding in [*UNICODE, "cp1252"]),
        *((CHINESE, encoding) for encoding in [*UNICODE, "gb18030"]),
        *((["Road shut"], encoding) for encoding in UNICODE),
        (TRADITIONAL, "big5"),
        (["It’s flooded"], "cp1252"),
        (["So sad about the flood in our town tonight 😔"], "utf-8"),
    ],
)
def test_the_encoding_is_detected(read, texts, encoding):
    assert [post.text for post in read(table(texts).encode(encoding))] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_character_may_lie_across_two_blocks(read, encoding, shift):
    texts = ["a" * (shift + 1), *[CHINESE[0] * 40] * 300]
    assert [post.text for post in read(table(texts).encode(encoding))] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("offset", [-2, -1, 0, 500])
def test_the_first_accent_may_come_late(read, encoding, offset):
    content = "Road shut\n" * 100 + "a" * (BLOCK_BYTES - 1001 + offset) + "\n’tis the café\n"
    assert read(content.encode(encoding), "a.txt")[-1].text == "’tis the café"


@pytest.mark.parametrize("text", ["where is the ferry¿ nobody knows", "±§¶ ¤¤ ¿¡", "level 3½m°"])
def test_valid_utf8_is_utf8_however_odd_it_looks(tmp_path, text):
    (path := tmp_path / "posts.txt").write_bytes(text.encode())
    assert [post.text for post in read_posts(path)] == [text]


def test_damaged_utf8_costs_only_its_rows(read):
    content = table([*ENGLISH, "bad @ byte", "Fine"]).encode().replace(b"@", b"\xe9")
    assert [type(result) for result in read(content, encoding="utf-8")] == [FilePost, FilePost, BadRow, FilePost]


def test_an_encoding_other_than_unicode_is_said(tmp_path):
    (path := tmp_path / "posts.csv").write_bytes(table(ENGLISH).encode("cp1252"))
    notes = []
    assert len(list(read_posts(path, note=notes.append))) == 2
    assert notes == ["is not valid UTF-8, and is read as cp1252; --encoding names another"]


def test_a_cut_gzip_file_gives_its_posts_and_then_an_error(tmp_path):
    path = tmp_path / "a.csv.gz"
    path.write_bytes(gzip.compress(table(f"Post {number**3}" for number in range(5000)).encode())[:-200])
    posts = []
    with pytest.raises(FileError, match="cut short"):
        posts.extend(read_posts(path))
    assert len(posts) > 4900
    assert all(post.text == f"Post {int(post.id) ** 3}" for post in posts)


def test_a_line_over_the_limit_is_one_bad_row(read):
    results = read(f'{{"text": "a"}}\n{{"text": "{"x" * MAX_RECORD_CHARACTERS}"}}\n{{"text": "b"}}\n', "a.jsonl")
    assert [type(result) for result in results] == [FilePost, BadRow, FilePost]
    assert "limit" in results[1].reason


@pytest.mark.parametrize("content", [b"%PDF-1.7\nRoad shut\n", b"PK\x03\x04 not a workbook"])
def test_other_kinds_of_file_are_refused(read, content):
    with pytest.raises(FileError, match="archive"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match=r"gone\.csv: No such file"):
        list(read_posts(tmp_path / "gone.csv"))


def test_progress_ends_at_the_size_on_disk(tmp_path):
    path = tmp_path / "a.txt.gz"
    path.write_bytes(gzip.compress(os.urandom(10 * BLOCK_BYTES).hex("\n", 5000).encode()))
    calls = []
    assert list(read_posts(path, progress=lambda *call: calls.append(call)))
    assert len(calls) > 1
    assert calls == sorted(calls)
    assert calls[-1] == (path.stat().st_size,) * 2


@pytest.mark.parametrize(
    ("start", "line"),
    [("", "{}\n"), ("", '{{"text": "{}"}}\n'), ("id,text\n", "1,{}\r\n"), ("[\n", '{{\n"text": "{}"\n}},\n')],
)
def test_lines_of_a_live_feed_come_out_as_they_arrive(start, line):
    script = "from crisiswire_server.files import *\nfor post in read_posts('-'): print(ascii(post.text), flush=True)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with ThreadPoolExecutor() as pool, subprocess.Popen([sys.executable, "-c", script], bufsize=0, **pipes) as reader:
        try:
            reader.stdin.write(start.encode())
            for text in ["The road by the old mill is shut and the water is still rising " * 3 + "now", *CHINESE]:
                reader.stdin.write(line.format(text).encode())
                assert pool.submit(reader.stdout.readline).result(60).decode().strip() == ascii(text)
        finally:
            reader.kill()
