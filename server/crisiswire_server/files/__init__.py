"""One streamed reader for the files that collectors save. `docs/files.md` is its manual."""

from .options import ReadOptions
from .posts import read_posts
from .records import BadRow, FileError, FilePost, Progress, Row, SkippedRow
from .rows import read_rows

__all__ = ["BadRow", "FileError", "FilePost", "Progress", "ReadOptions", "Row", "SkippedRow", "read_posts", "read_rows"]
