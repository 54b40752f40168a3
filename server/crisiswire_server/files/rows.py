"""A file of any type as records. Its content decides the type, since names often mislead."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from .delimited import Table, delimited_records, find_table
from .feeds import MAX_FEED_BYTES, feed_records, is_feed, is_markup
from .json_values import parse_values, split_document
from .layouts import Layouts
from .options import DEFAULT_OPTIONS, FileType, ReadOptions
from .records import BadRow, FileError, Note, Progress, Record, Row
from .source import BLOCK_BYTES, UNDECODABLE, damage, decode, encoding_of, read_blocks, split_lines
from .tables import HEADER_SEARCH_LINES
from .whatsapp import chat_records, is_chat

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_SIGNATURES = re.compile(
    rb"%PDF-|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x89PNG|\xff\xd8\xff|{\\rtf"
)
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xls", ".xlsx"}
_STARTS_JSON = re.compile(r'\s*+(?:(?:\[\s*+)?\{\s*+(?:"[^"\n]*+"\s*+:|\})|\[\s*+(?:\]\s*+$|"[^\n]*?"\s*+[,\]]))')
# Twitter's archive is JSON behind an assignment.
_SCRIPT_PREFIX = re.compile(r"\Awindow\.YTD\.[\w.]+ = ")
_TWO_RECORDS = re.compile(r'\s*+\{"[^\n]*+\n\{"[^\n]*\}\n')
_STARTS_DOCUMENT = re.compile(r'\s*+(?:\[|[^\n]*?(?:[\[{] *+\n|, *+\n[\s"]))')


def read_rows(
    path: str | os.PathLike[str],
    options: ReadOptions = DEFAULT_OPTIONS,
    progress: Progress | None = None,
    on_bad_row: Callable[[BadRow], object] | None = None,
) -> Iterator[Row]:
    """The records of a file, or of standard input if `path` is `-`.

    A record that cannot be read goes to `on_bad_row`, and without that raises FileError.
    """
    try:
        for record in read_records(Path(path), options, progress):
            if isinstance(record, Row):
                yield record
            elif isinstance(record, BadRow):
                if on_bad_row is None:
                    raise FileError(f"line {record.line}: {record.reason}")
                on_bad_row(record)
    except FileError as error:
        raise naming_file(error, Path(path)) from None


def naming_file(error: FileError, path: Path) -> FileError:
    return FileError(f"{'standard input' if str(path) == '-' else path}: {error}")


def read_records(
    path: Path, options: ReadOptions, progress: Progress | None, note: Note | None = None
) -> Iterator[Record]:
    blocks = read_blocks(path, progress)
    first = next(blocks, b"")
    if options.file_type == "excel" or first.startswith(_WORKBOOK_SIGNATURES):
        from .workbooks import workbook_records

        return workbook_records(b"".join(chain([first], blocks)), options)
    if _OTHER_SIGNATURES.match(first):
        raise FileError("is an archive, document or picture; save the posts as CSV, xlsx, JSON or text, gzipped or not")
    if options.file_type == "feed" or (options.file_type is None and is_feed(first)):
        return feed_records(_at_most(chain([first], blocks), MAX_FEED_BYTES), options.encoding)
    if options.file_type is None and is_markup(first):
        raise FileError("is HTML, or XML other than RSS and Atom; export the posts as JSON or CSV")
    encoding = options.encoding or encoding_of(first)
    if note and not options.encoding and not encoding.startswith("utf"):
        note(f"is not valid UTF-8, and is read as {encoding}; --encoding names another")
    chunks = decode(chain([first], blocks), encoding)
    head = _SCRIPT_PREFIX.sub("", _read_head(chunks))
    chunks = chain([head], chunks)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    kind = _choose_reader(head, suffix, options)
    if isinstance(kind, Table):
        return delimited_records(split_lines(chunks), kind)
    if kind == "text":
        return _text_records(split_lines(chunks))
    if kind == "whatsapp":
        return chat_records(split_lines(chunks), options)
    texts = split_document(chunks) if kind == "json" else enumerate(split_lines(chunks), 1)
    return Layouts(options).records(parse_values(texts))


def _at_most(blocks: Iterator[bytes], limit: int) -> bytes:
    """Everything, or enough to show that it is over the limit."""
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > limit:
            break
    return bytes(content)


def _read_head(chunks: Iterator[str]) -> str:
    """Enough to tell the type by. A live feed is waited on for no more than its first line."""
    head = ""
    for chunk in chunks:
        head += chunk
        if len(head) >= BLOCK_BYTES or "\n" in head.lstrip("[{ \t\n"):
            break
    return head


def _choose_reader(head: str, suffix: str, options: ReadOptions) -> Table | FileType:
    stated = options.file_type
    if stated in ("text", "jsonl", "whatsapp"):
        return stated
    if stated == "json" or (stated is None and (suffix in _JSON_SUFFIXES or _STARTS_JSON.match(head))):
        first_line_is_cut = suffix != ".json" and _TWO_RECORDS.match(head)
        return "json" if _STARTS_DOCUMENT.match(head) and not first_line_is_cut else "jsonl"
    lines = head.split("\n", HEADER_SEARCH_LINES)[:HEADER_SEARCH_LINES]
    if stated is None and options.text_column is None and is_chat(lines):
        return "whatsapp"
    table = find_table(lines, options)
    if table is None:
        return "text"
    if stated or suffix in _TABLE_SUFFIXES or _has_clear_header(table, lines, options):
        return table
    if any(_STARTS_JSON.match(line) for line in lines[1:3]):
        return "jsonl"  # The feed was joined in the middle of a line.
    filled = [line for line in lines[:-1] if line.strip()]
    if len(filled) > 1 and all("\t" in line.strip() for line in filled):
        raise FileError(
            "looks like a table, but no header names its text; name or number that column with --text-column, "
            "or give --file-type text to take each line as a post"
        )
    return "text"


def _has_clear_header(table: Table, lines: list[str], options: ReadOptions) -> bool:
    """Whether a file that may as well be plain text is a table. "Call, text, or write to us" is no header."""
    header = table.header
    below = [line for line in lines[header.line : -1] if line.strip()]
    as_wide = sum(line.count(table.separator) >= len(header.names) - 1 for line in below)
    if header.roles_found > 1:
        return header.line == 1 or as_wide > 0 or not below
    if header.text_index is None:
        return False
    if options.text_column:
        return True
    reads_as_prose = ", " in lines[0] and any(name.count(" ") > 2 for name in header.names)
    return header.line == 1 and 2 * as_wide >= len(below) and not reads_as_prose


def _text_records(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if UNDECODABLE in line:
            yield BadRow(number, damage(line))
        elif line.strip():
            yield Row(number, {"text": line}, may_be_escaped=True)
