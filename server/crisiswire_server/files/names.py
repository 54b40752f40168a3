"""What a column's name says of its role. The lists are best first, and without spaces or punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, timedelta, timezone, tzinfo
from typing import NamedTuple

from .options import ReadOptions
from .spellings import parse_zone

BEIJING = timezone(timedelta(hours=8))

_TEXT = """fulltext text tweettext posttext statustext messagetext rawcontent tweetcontent postcontent content tweet
    message body post 微博正文 微博内容 正文 内容 文本 博文 博文内容 文本内容 帖子内容 微博 內容 tweets selftext
    textraw textoriginal textdisplay contenttext contenthtml commenttext commentbody messagebody caption 评论内容
    笔记内容 笔记正文 消息内容""".split()
# These may as well describe a page of posts, or a post's author.
_DESCRIPTION = "desc description videodescription comment comments summary messages posts 描述 文案 评论 摘要".split()
_TITLE = "title headline subject posttitle spoilertext 标题 標題 笔记标题 视频标题".split()
_ID = """idstr tweetid postid statusid messageid weiboid 微博id 帖子id id mid commentid 评论id noteid 笔记id awemeid
    videoid guid uri postidstr shortcode""".split()
_TIME = """time createdat timestamp datetime createdutc createdtime createtime creationtime createddate postedat
    posttime postdate publishedat publishtime publishdate pubdate tweetcreatedat tweettime tweetdate timestampms date
    发布时间 发表时间 发帖时间 创建时间 时间 发布日期 日期 發布時間 時間 created posted published datepublished
    recordcreatedat""".split()
_AUTHOR = """author username screenname userscreenname authorusername authorname handle user sender nickname 用户昵称
    用户名 作者 昵称 发布者 博主 用户 authorhandle acct accountacct account authoruniqueid authormetaname ownerusername
    userusername authornickname authordisplayname sendername from fromname userfullname contactname channelname
    authorid userid 用户id authordid senderid fromid""".split()
_LINK = """permalink posturl tweeturl statusurl noteurl postlink tweetlink twitterurl webvideourl awemeurl shareurl link
    url weburl 微博链接 笔记链接 原文链接 链接 连结 网址""".split()
_LATITUDE = re.compile(r"(geo|gps|location|coordinates?|position|post|tweet)?(?:lat|latitude|纬度|緯度)")
_LONGITUDE = re.compile(r"(geo|gps|location|coordinates?|position|post|tweet)?(?:lon|lng|long|longitude|经度|經度)")
_POSITION = "geometry coordinates point geo geopoint gps latlon latlng latlong location position wkt".split()

_ENDS_LIKE_TEXT = re.compile(r"(?:text|content|body|caption|message|tweets?|desc|description|内容|正文|描述)$")
_SOUNDS_LIKE_TIME = re.compile(
    r"time|stamp|date|creat|posted|publish|sent|epoch|unix|utc|gmt|when|(?:_|taken|received|written|reported|logged|seen|recorded)at$|^ts$|时间|時間|日期"
)
_OF_SOMETHING_ELSE = re.compile(
    r"^(?:user|author|account|profile|owner|channel|music|embed|card|quote|retweet|reblog|repl|inreply|parent|referenced"
    r"|alt|link|media|image|error|用户|作者)"
)
_ATTACHED = re.compile(r"_(?:embed|quoted|retweeted|author|user)_")
_OF_ANOTHER_MOMENT = re.compile(
    r"updat|modif|edit|last|scrap|crawl|collect|retriev|fetch|download|export|index|insert|expir|birth|join|regist"
    r"|delet|zone|更新|修改|编辑|采集|抓取|爬取|注册"
)

_DECORATION = re.compile(r"^(?:post|data|payload|commit|node)\.|\(.*|[\s_*:./-]")
_ZONE_AFFIX = re.compile(r"(?<=.)(?<!^created)(?:utc|gmt)$|^(?:utc|gmt)(?=.)")
_ZONE_IN_NAME = re.compile(r"(?:utc|gmt) ?[+-] ?\d\d?(?::?\d\d)?|(?<=\()[a-z]{3,4}(?=\))")
_NAMES_UTC = re.compile(r"(?:^|[^a-z]|time|date|stamp|at|ed)(?:utc|gmt)(?:$|[^a-z]|time|date)")


class Named(NamedTuple):
    """The columns whose names are known for each role, best first. An option's choice stands alone."""

    text: tuple[str, ...]
    description: tuple[str, ...]
    title: tuple[str, ...]
    id: tuple[str, ...]
    time: tuple[str, ...]
    author: tuple[str, ...]
    link: tuple[str, ...]

    @property
    def any_text(self) -> tuple[str, ...]:
        return self.text + self.description + self.title

    @property
    def roles_found(self) -> int:
        return bool(self.any_text) + bool(self.id) + bool(self.time) + bool(self.author)


def normalize(name: str) -> str:
    return name.strip().lower()


def plain(name: str) -> str:
    return _ZONE_AFFIX.sub("", _DECORATION.sub("", unicodedata.normalize("NFKC", name[:100])))


def named_columns(names: Iterable[str], options: ReadOptions) -> Named:
    """The roles among normalized column names."""
    names = list(names)
    spellings = [(plain(name), name) for name in names]

    def choose(option: str | None, usual: list[str]) -> tuple[str, ...]:
        if option is None:
            known = [(usual.index(spelling), name) for spelling, name in spellings if spelling in usual]
            return tuple(name for _, name in sorted(known, key=lambda ranked: ranked[0]))
        path = normalize(option)
        return (path,) if path and (path in names or path.partition(".")[0] in names) else ()

    text_is_open = options.text_column is None
    return Named(
        text=choose(options.text_column, _TEXT),
        description=choose(None, _DESCRIPTION) if text_is_open else (),
        title=choose(None, _TITLE) if text_is_open else (),
        # No spreadsheet mistakes weibo-search's `bid` for a number.
        id=choose(options.id_column, ["bid"] if is_weibo_search(names) else _ID),
        time=choose(options.time_column, _TIME),
        author=choose(options.author_column, _AUTHOR),
        link=choose(None, _LINK),
    )


def is_weibo_search(names: list[str]) -> bool:
    return "bid" in names and "微博正文" in names


def ends_like_text(name: str) -> bool:
    return bool(_ENDS_LIKE_TEXT.search(plain(name)))


def sounds_like_time(name: str) -> bool:
    return bool(_SOUNDS_LIKE_TIME.search(name)) and not name.endswith("id")


def sounds_like_number(name: str) -> bool:
    return bool(
        re.search("id$|num|no$|count|phone|tel|mobile|contact|views|plays|size|code|ref|key|电话|号|数|量", name)
    )


def is_of_something_else(name: str) -> bool:
    """Whether it is about the author, an attachment or another post."""
    return any(_OF_SOMETHING_ELSE.match(step) for step in name.split(".")) or bool(_ATTACHED.search(name))


def is_of_what_a_user_wrote(name: str) -> bool:
    return bool(re.fullmatch("(?:user|author|reply)(?:text|comment|message|post|report)", plain(name)))


def is_of_another_moment(name: str) -> bool:
    return is_of_something_else(name) or bool(_OF_ANOTHER_MOMENT.search(name))


def zone_in_name(name: str) -> tzinfo | None:
    name = unicodedata.normalize("NFKC", name)
    if "北京时间" in name:
        return BEIJING
    if stated := _ZONE_IN_NAME.search(name):
        return parse_zone(stated[0].replace(" ", ""))
    return UTC if _NAMES_UTC.search(name) else None


def coordinate_names(names: Iterable[str]) -> tuple[str, str] | None:
    """A latitude and the longitude that goes with it."""
    spellings = {plain(name): name for name in names}
    longitudes = {found[1]: name for spelling, name in spellings.items() if (found := _LONGITUDE.fullmatch(spelling))}
    latitudes = ((found[1], name) for spelling, name in spellings.items() if (found := _LATITUDE.fullmatch(spelling)))
    return next(((name, longitudes[prefix]) for prefix, name in latitudes if prefix in longitudes), None)


def position_names(names: Iterable[str]) -> tuple[str, ...]:
    """Columns that may hold both coordinates in one value."""
    return tuple(name for name in names if plain(name) in _POSITION)
