"""Which columns hold a post's text, id, time and author."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, timedelta, timezone, tzinfo
from typing import Any, NamedTuple

from .options import ReadOptions

BEIJING = timezone(timedelta(hours=8))

# Best first, and without spaces, hyphens or underscores.
_TEXT = """fulltext text tweettext posttext statustext messagetext rawcontent tweetcontent postcontent content tweet
    message body post 微博正文 微博内容 正文 内容 文本 博文 博文内容 文本内容 帖子内容 微博 內容""".split()
_ID = "idstr tweetid postid statusid messageid weiboid 微博id 帖子id id mid".split()
_TIME = """time createdat timestamp datetime createdutc createdtime createtime creationtime createddate postedat
    posttime postdate publishedat publishtime publishdate pubdate tweetcreatedat tweettime tweetdate timestampms date
    发布时间 发表时间 发帖时间 创建时间 时间 发布日期 日期 發布時間 時間 created posted published""".split()
_AUTHOR = """author username screenname userscreenname authorusername authorname author.username user.screenname
    user.username handle user sender nickname 用户昵称 用户名 作者 昵称 发布者 博主 用户 authorid userid
    用户id""".split()
_DATE_AND_CLOCK = [("date", "time"), ("日期", "时间"), ("发布日期", "发布时间")]

_DECORATION = re.compile(r"\(.*|[\s_*:-]")
_ZONE_SUFFIX = re.compile(r"(?<=.)(?<!^created)(?:utc|gmt)$")
_NAMES_UTC = re.compile(r"(?<![a-z])(?:utc|gmt)(?!\s*[+-])")


class Columns(NamedTuple):
    """Of the columns listed for a role, a record's first that is not empty counts."""

    text: tuple[str, ...]
    id: tuple[str, ...]
    time: tuple[str, ...]
    author: tuple[str, ...]
    date: str | None
    """The column with the day, where `time` may hold only the time of day."""
    zone: tzinfo | None
    """The time zone that the layout or the time column's name implies."""

    @property
    def roles_found(self) -> int:
        return bool(self.text) + bool(self.id) + bool(self.time) + bool(self.author)


def normalize(name: str) -> str:
    return name.strip().lower()


def find_columns(names: Iterable[str], options: ReadOptions) -> Columns:
    """The roles among normalized column names."""
    names = list(names)
    by_spelling = {_plain(name): name for name in reversed(names) if len(name) < 100}

    def choose(named: str | None, usual: list[str]) -> tuple[str, ...]:
        if named is None:
            return tuple(by_spelling[spelling] for spelling in usual if spelling in by_spelling)
        path = normalize(named)
        return (path,) if path and (path in names or path.partition(".")[0] in names) else ()

    # weibo-search writes Beijing time, and a `bid` that no spreadsheet mistakes for a number.
    weibo_search = "bid" in names and "微博正文" in names
    time = choose(options.time_column, _TIME)[:1]
    dates = [by_spelling.get(date) for date, clock in _DATE_AND_CLOCK if time and _plain(time[0]) == clock]
    return Columns(
        text=choose(options.text_column, _TEXT),
        id=choose(options.id_column, ["bid"] if weibo_search else _ID)[:1],
        time=time,
        author=choose(options.author_column, _AUTHOR),
        date=dates[0] if dates else None,
        zone=BEIJING if weibo_search else _zone_in_name("".join(time)),
    )


def _plain(name: str) -> str:
    return _ZONE_SUFFIX.sub("", _DECORATION.sub("", unicodedata.normalize("NFKC", name)))


def _zone_in_name(name: str) -> tzinfo | None:
    if "北京时间" in name:
        return BEIJING
    return UTC if _NAMES_UTC.search(name) else None


def first_value(fields: Mapping[str, Any], paths: tuple[str, ...]) -> Any:
    for path in paths:
        value = fields[path] if path in fields else _follow(fields, path)
        if value is not None and value != "":
            return value
    return None


def _follow(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, dict):
            value = next((inner for name, inner in value.items() if normalize(name) == step), None)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value
