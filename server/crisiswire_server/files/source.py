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
codecs.register_error("crisiswire.mark", lambda error: (UNDECODABLE, error.start + 1))

# The encodings that are looked for, each with what is added to the detector's measure of how garbled the text comes
# out. Other encodings are hardly ever valid UTF-8 by chance, and "It’s" in Windows-1252 is also valid Chinese.
_HANDICAPS = {"utf_8": -0.5, "cp1252": 0, "gb18030": 0.001, "cp950": 0.05}
_HANDICAPS |= {"utf_16": 0, "utf_16_le": 0.2, "utf_16_be": 0.3}


def can_be_read_twice(path: Path) -> bool:
    return str(path) != "-" and path.is_file()


def read_blocks(path: Path, progress: Progress | None) -> Iterator[bytes]:
    """The content, unzipped. A pipe's bytes are passed on as they arrive."""
    report = progress or (lambda done, size: None)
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
                if size is None or len(block) >= BLOCK_BYTES:
                    yield block
                    block = b""
                    report(done if size is None else file.tell(), size)
            yield block
            report(size or done, size)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        yield block
        raise FileError(f"the gzip data is damaged or cut short, and the rest cannot be read ({error})") from None
    except OSError as error:
        raise FileError(error.strerror or str(error)) from None


def decode(blocks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    """The text, with every kind of line end as a line feed and UNDECODABLE in place of invalid bytes."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    held = b""
    while encoding is None:
        # An English file's first accent may come late, and until then there is nothing to tell encodings by.
        more = next(blocks, None)
        block = held + (more or b"")
        end = len(block) if more is None or _is_plain(block) else _end_of_whole_characters(block)
        whole, held = block[:end], block[end:]
        if not _is_plain(whole):
            encoding = _encoding_of(whole)
            blocks = chain([block], blocks)
            continue
        yield newlines.decode(whole.decode())
        if more is None:
            encoding = "ascii"
    try:
        for text in codecs.iterdecode(blocks, encoding, "crisiswire.mark"):
            yield newlines.decode(text.replace("\ufeff", ""))
    except (LookupError, UnicodeError) as error:
        raise FileError(f"cannot be read as {encoding} ({error}); name its encoding with --encoding") from None
    yield newlines.decode("", final=True)


def _encoding_of(block: bytes) -> str:
    from charset_normalizer import from_bytes

    # The detector looks at a few stretches only, which should not be plain lines. UTF-16 cannot be split so.
    is_wide = b"\0" in block or block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    sample = block if is_wide else b"\n".join(line for line in block.splitlines() if not line.isascii())
    # The default threshold turns down one file of real posts in ten as too garbled in any encoding.
    matches = from_bytes(sample, cp_isolation=list(_HANDICAPS), threshold=100.0, preemptive_behaviour=False)
    if not matches:
        raise FileError(
            "is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252; name its encoding with --encoding"
        )
    if not is_wide and any(match.encoding == "utf_8" for match in matches):
        return "utf_8"
    encoding = min(matches, key=lambda match: match.chaos + _HANDICAPS.get(match.encoding, 0)).encoding
    if not encoding.startswith("utf") and _is_mostly_utf8(sample):
        raise FileError("is UTF-8 with damaged bytes; give --encoding utf-8 to read all rows but the damaged ones")
    return encoding


def _is_plain(block: bytes) -> bool:
    return block.isascii() and b"\0" not in block


def _end_of_whole_characters(block: bytes) -> int:
    """A block may stop inside a character. In each encoding, one ends at an even offset that follows a low byte."""
    if block.endswith(b"\n") and (len(block) % 2 == 0 or b"\n\0" not in block):
        return len(block)
    last = len(block) - len(block) % 2
    fallback = 0 if last < BLOCK_BYTES else last
    return next((end for end in range(last, 0, -2) if block[end - 1] < ord("0")), fallback)


def _is_mostly_utf8(sample: bytes) -> bool:
    valid = sample.decode("utf-8", "ignore")
    wide_characters = len(valid) - len(valid.encode("ascii", "ignore"))
    return wide_characters > len(sample) - len(valid.encode())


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
