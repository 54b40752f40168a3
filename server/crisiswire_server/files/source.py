"""A file or pipe as blocks of bytes, chunks of text and lines."""

import codecs
import gzip
import io
import os
import re
import stat
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import cast

from .records import FileError, Progress

BLOCK_BYTES = 1 << 18
MAX_RECORD_CHARACTERS = 32 << 20
TOO_LONG = f"the record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters"

# Decoded text never holds a lone surrogate, so two of them can mark the places that could not be read.
UNDECODABLE = "\udcff"
OVERLONG_LINE = UNDECODABLE + "\udcfe"
codecs.register_error("crisiswire.mark", lambda error: (UNDECODABLE, error.start + 1))

_TEXT_MEMBER = re.compile(r"(?!__MACOSX/).+\.(?:txt|csv|tsv|json|jsonl|ndjson)", re.IGNORECASE)
_SAMPLE_BYTES = 4 << 20
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252"]


def can_be_read_twice(path: Path) -> bool:
    return str(path) != "-" and path.is_file()


def read_blocks(path: Path, progress: Progress | None) -> Iterator[bytes]:
    """The content, unzipped. A file's first block is long enough to tell its encoding by; a pipe is never waited on."""
    report = progress or (lambda done, size: None)
    block = bytearray()
    try:
        with ExitStack() as stack:
            # A reader of our own on standard input: one blocked on `sys.stdin` would hold its lock at exit.
            raw = io.FileIO(sys.stdin.fileno(), closefd=False) if str(path) == "-" else io.FileIO(path)
            file = stack.enter_context(io.BufferedReader(raw))
            status = os.fstat(file.fileno())
            size = status.st_size if stat.S_ISREG(status.st_mode) else None
            content = _unpacked(file)
            done = 0
            while piece := content.read1(BLOCK_BYTES):
                block += piece
                done += len(piece)
                if size is None or (len(block) >= BLOCK_BYTES and done >= _SAMPLE_BYTES):
                    yield bytes(block)
                    block.clear()
                    report(done if size is None else file.tell(), size)
            yield bytes(block)
            report(size or done, size)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        yield bytes(block)
        raise FileError(f"the compressed data is damaged or cut short, and the rest cannot be read ({error})") from None
    except OSError as error:
        raise FileError(error.strerror or str(error)) from None


def _unpacked(file: io.BufferedReader[io.FileIO]) -> io.BufferedIOBase:
    """A zip archive counts as the one file of text in it: WhatsApp packs a chat so, with its pictures."""
    if file.peek(2).startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    if file.seekable() and file.peek(2).startswith(b"PK"):
        with suppress(zipfile.BadZipFile, RuntimeError):
            archive = zipfile.ZipFile(file)
            names = [name for name in archive.namelist() if _TEXT_MEMBER.fullmatch(name)]
            if len(names) == 1 and {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist()):
                return cast(io.BufferedIOBase, archive.open(names[0]))
        file.seek(0)
    return file


def encoding_of(first_block: bytes) -> str:
    import chardet

    found = chardet.detect(
        first_block, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )
    return (found["encoding"] or "ascii").replace("ascii", "utf-8")


def decode(blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
    """The text, with every kind of line end as a line feed and UNDECODABLE in place of invalid bytes."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        for text in codecs.iterdecode(blocks, encoding, "crisiswire.mark"):
            yield newlines.decode(text.replace("\ufeff", ""))
    except (LookupError, UnicodeError) as error:
        raise FileError(f"cannot be read as {encoding} ({error}); name its encoding with --encoding") from None
    yield newlines.decode("", final=True)


def split_lines(chunks: Iterable[str]) -> Iterator[str]:
    """Lines without their ends. One that is over the limit is never held whole: OVERLONG_LINE takes its place."""
    return chain.from_iterable(_lines_by_chunk(chunks))


def _lines_by_chunk(chunks: Iterable[str]) -> Iterator[list[str]]:
    unfinished: list[str] = []
    length = 0
    for chunk in chunks:
        lines = chunk.split("\n")
        length += len(lines[0])
        unfinished.append(lines[0])
        if length > MAX_RECORD_CHARACTERS:
            unfinished = [OVERLONG_LINE]
        if len(lines) > 1:
            lines[0] = "".join(unfinished)
            unfinished = [lines.pop()]
            length = len(unfinished[0])
            yield lines
    if length:
        yield ["".join(unfinished)]


def damage(text: str) -> str:
    """Why text that holds UNDECODABLE cannot be read."""
    if OVERLONG_LINE in text:
        return TOO_LONG
    return "has bytes that are not valid in the file's encoding; if that was misjudged, name it with --encoding"
