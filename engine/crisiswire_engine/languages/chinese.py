"""Chinese, as it is written on Weibo."""

import re

from crisiswire_engine.languages.language import COMMON_NOISE, Language, rule
from crisiswire_engine.text.characters import HAN

STOP_WORDS = """
一个 一些 一下 一直 一定 一样 一起 不是 不过 为了 为什么 也是 了解 于是 什么 今天 他们 以及 以后 但是 你们 其中 其他
其实 只是 只有 可以 可能 同时 因为 大家 她们 如果 它们 对于 就是 已经 应该 怎么 我们 或者 所以 所有 时候 有些 有点 正在
没有 然后 现在 由于 的话 目前 真的 知道 而且 自己 虽然 觉得 还是 还有 这个 这么 这些 这样 这种 这里 进行 通过 那个 那么
那些 都是 非常
"""


def segment(text: str) -> list[str]:
    import rjieba

    words: list[str] = rjieba.cut(text)
    return words


CHINESE = Language(
    code="zh",
    script=HAN,
    noise=(
        *COMMON_NOISE,
        rule(r"//@[^:：\s]{1,30}[:：]"),
        rule(r"\[[\u4e00-\u9fffA-Za-z]{1,6}\]"),
        rule("展开全文 ?c?"),
        rule("转发微博"),
    ),
    tidying=(rule("#"),),
    stop_words=frozenset(STOP_WORDS.split()),
    negation=re.compile("辟谣|谣言|不实|并非|否认|假消息|没有|未|无|不"),
    cut_off=re.compile(r"展开全文|(?:\.\.\.|…)\W{0,8}$"),
    sentence_end=re.compile("[。！？!?]+"),
    segment=segment,
)
