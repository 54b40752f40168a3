"""Chinese, as it is written on Weibo."""

import re
import threading
from functools import cache
from types import ModuleType

from crisiswire_engine.lang.language import COMMON_NOISE, Language, rule
from crisiswire_engine.lang.zh.phrasing import DENIAL, PHRASING
from crisiswire_engine.lang.zh.words import WORDS
from crisiswire_engine.text.characters import HAN

# Words of one character are stop words without being listed.
STOP_WORDS = """
一个 一些 一下 一位 一切 一名 一场 一定 一条 一样 一次 一点 一直 一种 一般 一起 一边 下来 不仅 不会 不再 不到 不同
不少 不断 不是 不用 不知 不管 不能 不要 不过 与其 为了 为什么 为何 之一 之前 之后 之间 也是 也许 了解 于是 人们 什么
今天 今日 仍然 从而 他们 以上 以为 以前 以及 以后 以来 任何 但是 作为 你们 依然 全文 全部 关于 其中 其他 其实 几个
出去 出来 分享 别人 到底 即使 却是 原来 及其 另外 只是 只有 只能 只要 可以 可是 可能 各位 各种 同时 后来 咱们 哈哈
哈哈哈 哈哈哈哈 哪里 啊啊啊 因为 因此 图片 多么 大家 她们 如今 如何 如果 如此 它们 实在 对于 就是 就要 尽管 居然 已经
并且 应该 开始 当时 当然 很多 微博 怎么 怎样 总是 感觉 成为 我们 或者 所以 所有 按照 无论 既然 时候 是不是 是否 曾经
更加 最后 最近 有些 有人 有关 有点 有的 有着 本来 来自 根据 正在 此前 此外 此次 每个 比如 比较 没有 然后 然而 特别
现在 甚至 由于 的话 目前 相关 看到 看看 真是 真的 知道 确实 竟然 第一 等等 网页 而且 而是 能够 自己 至于 虽然 表示
要是 视频 觉得 认为 许多 详情 起来 超话 转发 还是 还有 还要 这个 这么 这些 这位 这份 这场 这是 这样 这次 这种 这边
这里 进行 通过 那个 那么 那些 哪些 那样 那边 那里 都是 链接 除了 随着 非常
"""

# Weibo draws its icons with a font, so copied text has a letter or a digit in their place. Each becomes a symbol
# that no later step can take for a word or a number.
CHAIN, LINK_CARD, CHECK_IN = "‖", "⧉", "⌖"

HAN_RANGE = r"\u4e00-\u9fff"
NAME = r"[\w·-]"
VIDEO = "的(?:微博|秒拍|酷燃)[视視][频頻]"
TELLING_LABEL = r"\w{0,4}(?:[谣謠假已未急寻尋]|求[助救援]|[不核属屬][实實]|更正|澄清)"

NOISE = (
    *COMMON_NOISE,
    rule("\u200b\u200b*", ""),
    rule(r"\\[rnt]"),
    rule("   *"),
    rule("#x[0-9a-f]{2,5};"),
    rule("quot;", '"'),
    rule(rf"// ?@{NAME}{{1,30}} ?[:：]", CHAIN),
    rule(rf"回[复覆]@{NAME}{{1,30}} ?[:：]"),
    rule(rf"@(?:{NAME}{{1,16}}[ \xa0]?@)+", "@"),
    rule(rf"\[(?!{TELLING_LABEL})/?[{HAN_RANGE}A-Za-z]{{1,6}}\]"),
    rule("展[开開]全文(?: ?c)?", "…"),
    rule("收起全文(?: ?d)?"),
    rule(r"转发微博"),
    rule(r"轉發微博"),
    rule(r"¡(?:查看[图动][片图]|评论配图)"),
    rule(rf"L(?:(?:(?!L[{HAN_RANGE}]){NAME}){{1,30}}{VIDEO}|(?:微博|秒拍)[视視][频頻])"),
    rule(rf" {NAME}{{1,20}}+(?<={VIDEO})"),
    rule("O[网網][页頁][链鏈]接"),
    rule(rf"O(?<![A-Za-z0-9]O)(?![型形血])(?=[{HAN_RANGE}【“「《])", LINK_CARD),
    rule("网页链接"),
    rule(r"\|[^|\s]{1,12}\.\.\."),
    rule(
        rf"2(?<![\dA-Za-z.:-]2)(?![号號月日楼樓栋棟期人名个個])(?=[{HAN_RANGE}]{{2,6}} ?· ?[{HAN_RANGE}])",
        CHECK_IN,
    ),
)

TIDYING = (
    rule(rf"(?<=\w{{4}}[。！？!?#】）)]) ?{LINK_CARD}[^\s#]*$"),
    rule(LINK_CARD),
    rule(r"\\/", "/"),
    rule(CHAIN, " // "),
    rule(CHECK_IN, " "),
    rule(r" ?t?\.\.\. ?…", "…"),
    rule("#"),
    rule(r"(?<=[【，。！？；：、（]) +|(?<! ) ++(?=[】，。！？；：、）])", ""),
)

NEGATION = (
    "没有|没(?<![淹沉埋吞出覆]没)|无(?<!南无)(?!人机|锡|论|情|数|私|奈|比|限|线|疑|畏)|未(?!来|成年)"
    "|不(?!断|少|仅|但|过|管|论|久|同|幸|错|禁|愧|懈|惜|得不|明)|勿"
)


# Everyday words of emergencies and of social media that are newer than jieba's dictionary.
NEW_WORDS = {"n": "雾霾 危化品 安置点 新冠 微博 微信 超话", "v": "失联 漫堤 断网 封控 消杀 被埋 网传 点赞"}
_LOADING = threading.Lock()


def segmenter() -> ModuleType:
    """`cache` alone lets a second thread add the words again, which rjieba refuses while the first is cutting."""
    with _LOADING:
        return _load_segmenter()


@cache
def _load_segmenter() -> ModuleType:
    import rjieba

    for tag, words in NEW_WORDS.items():
        for word in words.split():
            rjieba.add_word(word, 100, tag)
    return rjieba


def segment(text: str) -> list[str]:
    words: list[str] = segmenter().cut(text)
    return words


CHINESE = Language(
    code="zh",
    script=HAN,
    noise=NOISE,
    tidying=TIDYING,
    words=WORDS,
    phrasing=PHRASING,
    stop_words=frozenset(STOP_WORDS.split()),
    negation=re.compile(f"{DENIAL}|{NEGATION}"),
    # "……" is how people trail off, and "..." after O or | only shortens the title of a link.
    cut_off=re.compile(
        r"展[开開]全文|(?:\.\.\.|…) ?全文|[，、][\s\u200b]*+$"
        rf"|(?:^|[\s。！，#）】])[^O|\s。！，#）】]{{0,60}}?(?<!\.)\.\.\.[\s\u200b]*+(?:L{NAME}{{1,36}}[\s\u200b]*+)?$"
    ),
    sentence_end=re.compile("[。！？!?]+[”’」』]?"),
    segment=segment,
)
