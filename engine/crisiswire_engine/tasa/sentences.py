"""Cuts a Weibo post into its headline, sentences and hashtags, never inside a bracket, a quotation or a number."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from crisiswire_engine.labels import COUNTS, Tag
from crisiswire_engine.lang.zh import CHAIN, CHECK_IN, CHINESE, LINK_CARD, NAME
from crisiswire_engine.lang.zh.phrasing import DENIAL
from crisiswire_engine.places import household_names
from crisiswire_engine.posts import Doc
from crisiswire_engine.tasa.tagging import tag
from crisiswire_engine.text.characters import fold

# All patterns are for folded text, in which full-width punctuation is ASCII.
CLOSERS = dict(zip("(【“《「『[", ")】”》」』]", strict=True))
BRACKET = re.compile(f"[{re.escape(''.join([*CLOSERS, *CLOSERS.values()]))}]")
SENTENCE_END = re.compile(r"[。!?‼❗]+[”」』]?|…{2,}|】")
RETRACTION = re.compile(
    f"{DENIAL}|更正|有误|搞错|弄错|乌龙|虚惊|演习|演练|模拟|虚构|玩笑|假设|旧闻|旧视频|以上|上述|[未待]经?[核证]实|求证|真假|存疑|仅供参考"
    "|已(?:经|被|全部|成功|安全){0,2}(?:获救|救出|解决|找到|联系上|脱险|转移|撤离|解除|取消|恢复)|[❌✖🚫]"
)
QUALIFIER = re.compile(
    "如果|假如|假若|倘若|要是|万一|一旦|除非|前提|否则|的话|据说|据传|据称|网传|传言|传闻|听说|爆料|声称|疑似|可能|或许|预计|是否|真的吗|梦[到见]"
)
HASHTAG = re.compile(r"#([^#。!?‖]{1,40})#")
ASIDE = (
    rf"[{LINK_CARD}{CHECK_IN}](?:[^\s#]| ?· ?){{0,50}}+(?: [^\s#]{{1,30}}\.\.\.)?(?![^\s#])"
    r"|\$[^$]{1,12} ?[a-z]{2}\d{5,6}\$|我?发[表布]了(?:一篇)?(?:转载)?(?:博文|头条文章):?"
    rf"|(?<= )2(?!个)(?=[^\W\d]{{2,6}}+ *+$)(?:PLACES|\w{{2,3}}[市县区州])市?(?= *+$)"
    r"|\((?:总台|央视|本报)?(?:记者|编辑|来源|通讯员|摄影|图源?|via)[^()]{0,40}\)"
    rf"|(?<![据称])(?:via\.? ?)?@{NAME}{{1,20}}+(?=[\s#]*+(?:$|[#{CHECK_IN}{LINK_CARD}]))"
)
BOUNDARY = "。!?‼❗…】\0"
PICTURES = re.compile(
    "(?![❌✖])[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001f6aa\U0001f6ac-\U0001faff\ufe0f\u20e3]+"
)
STUTTER = re.compile(r"([\u4e00-\u9fff]{4}\S{0,90}?)(?: ?\1)+(?![\d.])")
LONGEST_SUBJECT = 8
LOST_OPENING = 12
"""A cut-off sentence that negates this early may be contradicting the one before."""
LONGEST_READ = 1200
"""The rest of a longer post is only searched for a retraction."""


class Piece(NamedTuple):
    written: str
    folded: str

    def part(self, start: int, end: int) -> Piece:
        return Piece(self.written[start:end], self.folded[start:end])


@dataclass(frozen=True)
class Outline:
    sentences: list[Piece]
    """A headline in 【】 is one of them."""
    hashtags: list[Piece]
    """Those that label the post. One that is part of a sentence stays in it."""
    opens_with_hashtag: bool


def outline(source: Doc) -> Outline | None:
    """None if the post has no whole sentence that can stand without the rest."""
    text = _own_words(Piece(source.cleaned, source.folded))
    if text is None or RETRACTION.search(text.folded, LONGEST_READ - 10):
        return None
    hashtags, body = _lift_labels(text.part(0, LONGEST_READ))
    sentences = split_sentences(body)
    cut_off = source.cut_off or len(text.folded) > LONGEST_READ
    if sentences and _unfinished(sentences[-1].folded, cut_off):
        lost = sentences.pop().folded
        if RETRACTION.search(lost) or CHINESE.negation.search(lost[:LOST_OPENING]):
            return None
    opens_with_hashtag = bool(hashtags) and text.folded.lstrip().startswith(f"#{hashtags[0].folded}#")
    return Outline(sentences, hashtags, opens_with_hashtag) if sentences else None


def places_in(folded: str, doc: Doc) -> list[tuple[int, int]]:
    """Where a piece of the post has the places that the reader found. Names that touch are one."""
    marks = bytearray(len(folded))
    for name in {doc.folded[span.start : span.end] for span in doc.spans(Tag.PLACE)}:
        if (start := folded.find(name)) >= 0:
            marks[start : start + len(name)] = b"x" * len(name)
    return [found.span() for found in re.finditer(b"x+", marks)]


def gives_count(folded: str, doc: Doc) -> bool:
    """Whether a piece of the post has a count of people that the reader found."""
    return any(doc.folded[span.start : span.end + 1] in folded for span in doc.study.spans if span.tag in COUNTS)


def guarded(folded: str) -> bool:
    """Whether the text negates, hedges or takes back something, and so changes how its neighbours are to be read."""
    return any(pattern.search(folded) for pattern in (RETRACTION, QUALIFIER, CHINESE.negation))


def bracketed(folded: str) -> list[bool]:
    """For each position, whether a cut just before it would part a pair of brackets."""
    inside = [False] * (len(folded) + 1)
    pairs: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {closer: [] for closer in CLOSERS.values()}
    for match in BRACKET.finditer(folded):
        if match[0] in CLOSERS:
            opened[CLOSERS[match[0]]].append(match.start())
        elif opened[match[0]]:
            pairs.append((opened[match[0]].pop(), match.start()))
    reached = 0
    for start, end in sorted(pairs):
        start = max(start, reached)
        inside[start + 1 : end + 1] = [True] * (end - start)
        reached = max(reached, end)
    return inside


def split_sentences(text: Piece) -> list[Piece]:
    inside = bracketed(text.folded)
    ends = [match.end() for match in SENTENCE_END.finditer(text.folded) if not inside[match.end()]]
    pieces = (text.part(start, end) for start, end in zip([0, *ends], [*ends, len(text.folded)], strict=True))
    return [piece for piece in pieces if any(map(str.isalnum, piece.folded)) or RETRACTION.search(piece.folded)]


def render(written: str) -> str:
    """As the line is shown: without pictures, hash signs, runs of punctuation or a phrase pasted twice."""
    text = CHINESE.tidy(PICTURES.sub(" ", re.sub("[‼❗]", "！", written)))
    text = STUTTER.sub(r"\1", text)
    text = re.sub(r"([。！？!?，])(?: ?\1)+", r"\1", text)
    return text.lstrip(" ，。；：、,;:！？!?|").rstrip(" ，、,：:|")


def _own_words(text: Piece) -> Piece | None:
    """Of a retweet chain, the longest message, unless another one disputes or qualifies it."""
    if CHAIN not in text.folded:
        return text
    messages = [text.part(*match.span()) for match in re.finditer(f"[^{CHAIN}]+", text.folded)]
    if not messages:
        return None
    longest = max(messages, key=lambda message: len(message.folded))
    others = " ".join(message.folded for message in messages if message is not longest)
    return None if RETRACTION.search(others) or CHINESE.negation.search(others) else longest


def _lift_labels(text: Piece) -> tuple[list[Piece], Piece]:
    """Take out what stands beside the sentences: hashtags, link titles, check-ins, bylines and closing mentions."""
    folded, hashtags = list(text.folded), []
    inside = bracketed(text.folded)
    for match in _asides().finditer(text.folded):
        if not (inside[match.start()] or inside[match.end()] or _denies(match[0])):
            folded[match.start() : match.end()] = "\0" * len(match[0])
    remaining = "".join(folded)
    for start, end, tags in _hashtag_runs(remaining):
        before, after = remaining[max(start - 8, 0) : start].rstrip(), remaining[end : end + 60].lstrip(" \0")
        opens = not before or before[-1] in BOUNDARY
        if inside[start] or inside[end] or not (opens or not after or after[0] == "【" or len(tags) > 1):
            continue
        if opens and _is_subject(remaining[slice(*tags[-1])], after):
            end = tags.pop()[0] - 1
        if not _denies(remaining[start:end]):
            hashtags += [text.part(*span) for span in tags]
            folded[start:end] = "\0" * (end - start)
    written = "".join(
        " " if blank == "\0" else character for character, blank in zip(text.written, folded, strict=True)
    )
    written = " ".join(written.split())
    return hashtags, Piece(written, fold(written))


def _denies(folded: str) -> bool:
    return RETRACTION.search(folded) is not None


def _hashtag_runs(folded: str) -> list[tuple[int, int, list[tuple[int, int]]]]:
    runs: list[tuple[int, int, list[tuple[int, int]]]] = []
    for match in HASHTAG.finditer(folded):
        start = match.start()
        tags: list[tuple[int, int]] = []
        if runs and not folded[runs[-1][1] : start].strip(" \0"):
            start, _, tags = runs.pop()
        tags.append(match.span(1))
        runs.append((start, match.end(), tags))
    return runs


def _is_subject(hashtag: str, after: str) -> bool:
    """Whether the sentence runs on from the hashtag, as in #台风#将于明天登陆."""
    if not after or len(hashtag) > LONGEST_SUBJECT:
        return False
    following = tag(after[:8])[0]
    return tag(hashtag)[-1].tag[0] in "nx" and (following.tag[0] in "dufv" or following.text in "于在被对与和")


def _unfinished(last: str, cut_off: bool) -> bool:
    last = last.rstrip()
    if last.endswith(("……", *"。!?‼❗】”」』")):
        return False
    return cut_off or last.endswith(("...", "…", ",", "、"))


@cache
def _asides() -> re.Pattern[str]:
    return re.compile(ASIDE.replace("PLACES", "|".join(sorted(household_names()))))
