"""A file or pipe as blocks of bytes, chunks of text and lines."""

import codecs
import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from .records import FileError, Progress

BLOCK_BYTES = 1 << 18
MAX_RECORD_CHARACTERS = 32 << 20
TOO_LONG = f"the record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters"

# Decoded text never holds a lone surrogate, so two of them can mark the places that could not be read.
UNDECODABLE = "\udcff"
OVERLONG_LINE = UNDECODABLE + "\udcfe"
codecs.register_error("crisiswire.mark", lambda error: (UNDECODABLE, error.start + 1))  # type: ignore[attr-defined]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]


def can_be_read_twice(path: Path) -> bool:
    return str(path) != "-" and path.is_file()


def read_blocks(path: Path, progress: Progress | None) -> Iterator[bytes]:
    """The content, unzipped. A pipe's bytes are passed on as they arrive."""
    block = b""
    try:
        with ExitStack() as stack:
            # A reader of our own on standard input: one blocked on `sys.stdin` would hold its lock at exit.
            raw = io.FileIO(sys.stdin.fileno(), closefd=False) if str(path) == "-" else io.FileIO(path)
            file = stack.enter_context(io.BufferedReader(raw))
            status = os.fstat(file.fileno())
            size = status.st_size if stat.S_ISREG(status.st_mode) else None
            content = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            done = 0
            while piece := content.read1(BLOCK_BYTES):
                block += piece
                done += len(piece)
                if progress:
                    progress(done if size is None else file.tell(), size)
                if size is None or len(block) >= BLOCK_BYTES:
                    yield block
                    block = b""
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        yield block
        raise FileError(f"the gzip data is damaged or cut short, and the rest cannot be read ({error})") from None
    except OSError as error:
        raise FileError(error.strerror or str(error)) from None
    if block:
        yield block


def decode(blocks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    """The text, with every kind of line end as a line feed and UNDECODABLE in place of invalid bytes."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    if encoding is None:
        for block in blocks:
            # An English file's first accent may come late, and until then there is nothing to tell encodings by.
            if block.isascii() and b"\0" not in block:
                yield newlines.decode(block.decode())
                continue
            encoding = _encoding_of(block)
            blocks = chain([block], blocks)
            break
    try:
        for text in codecs.iterdecode(blocks, encoding or "ascii", "crisiswire.mark"):
            yield newlines.decode(text.replace("\ufeff", ""))
    except (LookupError, UnicodeError) as error:
        raise FileError(f"cannot be read as {encoding} ({error}); name its encoding with --encoding") from None
    yield newlines.decode("", final=True)


def _encoding_of(block: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(_whole_characters(block), cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise FileError("is not text in UTF-8, UTF-16, GB18030 or Windows-1252; name its encoding with --encoding")
    return match.encoding


def _whole_characters(block: bytes) -> bytes:
    """A block may stop inside a character. In UTF-16, known by its zero bytes, a character has an even length."""
    end = max(block.rfind(byte) for byte in b'\n\r ",') + 1
    if block[:end].isascii() and b"\0" not in block:
        return block
    return block[: end + end % 2 if b"\0" in block else end]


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
