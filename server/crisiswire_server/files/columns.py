"""Which columns make a post, by their names and by what they hold."""

from typing import NamedTuple

from .ids import may_be_ruined
from .names import (
    Named,
    coordinate_names,
    ends_like_text,
    is_of_something_else,
    is_of_what_a_user_wrote,
    named_columns,
    plain,
    position_names,
)
from .options import ReadOptions
from .records import FileError, quoted
from .sample import Sample
from .time_columns import TimeColumns, choose_time


class Columns(NamedTuple):
    """Of the columns listed for a role, a record's first that is not empty counts."""

    text: tuple[str, ...]
    title: tuple[str, ...]
    id: tuple[str, ...]
    author: tuple[str, ...]
    times: TimeColumns
    link: tuple[str, ...]
    coordinates: tuple[str, str] | None
    position: tuple[str, ...]

    def describe(self) -> str:
        """In one line, which is empty if each role has a column of its own name and no times are left over."""
        times = self.times
        used = {
            "text": self.title[:1] + self.text[:1],
            "id": self.id,
            "time": (times.date, *times.time) if times.date else times.time,
            "author": self.author[:1],
        }
        if not times.unused and all(names in ((), (role,)) for role, names in used.items()):
            return ""
        parts = [
            f"{role} from {' and '.join(map(quoted, names))}" if names else f"no {role}" for role, names in used.items()
        ]
        unused = f"; unused times in {', '.join(map(quoted, times.unused[:5]))}" if times.unused else ""
        return ", ".join(parts) + unused


def choose_columns(sample: Sample, options: ReadOptions, by_content: bool) -> Columns:
    """With `by_content`, a text is looked for under any name."""
    named = named_columns(sample.names, options)
    text = named.text if options.text_column is not None else _text(sample, named, by_content)
    # A title that many rows share is their video's or their thread's.
    title = tuple(name for name in named.title if not text or sample.varies(name))[:1]
    return Columns(
        text=text,
        title=title,
        id=named.id if options.id_column is not None else _id(sample, named, text + title),
        author=named.author,
        times=choose_time(sample, named.time, options.time_column is not None),
        link=named.link,
        coordinates=coordinate_names(sample.names),
        position=position_names(sample.names),
    )


def _text(sample: Sample, named: Named, by_content: bool) -> tuple[str, ...]:
    def may_be_text(name: str) -> bool:
        return not sample.holds_labels(name) and not sample.holds_objects(name)

    text = tuple(name for name in named.text if plain(name) in ("text", "fulltext") or may_be_text(name))
    if text and not sample.holds_objects(text[0]):
        return text
    if descriptions := tuple(filter(may_be_text, named.description)):
        return descriptions[:1]
    known = tuple(name for name in named.text if not sample.holds_status(name))
    if not by_content:
        return known
    taken = named.title + named.author + named.time + named.id + named.link
    others = [name for name in sample.names if name not in taken and sample.values(name) and may_be_text(name)]
    own = [name for name in others if not is_of_something_else(name)]
    likely = [name for name in own if ends_like_text(name) or _is_inside(name, named)]
    if len(likely) != 1:
        likely = list(filter(sample.holds_prose, likely or ([] if named.title else own)))
    if not likely and not named.title:
        likely = [name for name in others if is_of_what_a_user_wrote(name)]
    if len(likely) > 1:
        names = ", ".join(map(quoted, likely))
        raise FileError(f"has several columns that may hold the text ({names}); name one with --text-column")
    return tuple(likely) or (() if named.title else known)


def _is_inside(name: str, named: Named) -> bool:
    return name.partition(".")[0] in named.text and name.endswith((".rendered", ".value", ".raw"))


def _id(sample: Sample, named: Named, text: tuple[str, ...]) -> tuple[str, ...]:
    """An id that different texts share is their thread's, and all but the first would be rejected under it."""
    texts = list(zip(*map(sample.column, text), strict=True))

    def is_unique(name: str) -> bool:
        pairs = zip(sample.column(name), texts, strict=False)
        posts = {(str(key), str(words)) for key, words in pairs if not may_be_ruined(key)}
        return len({key for key, _ in posts}) >= 0.9 * len(posts)

    own_first = sorted(named.id, key=lambda name: plain(name) not in ("commentid", "评论id"))
    return tuple(filter(is_unique, own_first))[:1] or tuple(name for name in named.id if name == "id")
