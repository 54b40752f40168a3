"""The three polishing steps (section 3.2), each held to what cannot make a true post false."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from crisiswire_engine.lang import CHINESE
from crisiswire_engine.memo import per_source
from crisiswire_engine.places import household_names
from crisiswire_engine.posts import Doc
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.tasa.borrowing import NUMBER, borrow
from crisiswire_engine.tasa.places import find_places
from crisiswire_engine.tasa.sample import slots_of
from crisiswire_engine.tasa.scoring import TopicScorer
from crisiswire_engine.tasa.sentences import DEATHS, QUALIFIER, RETRACTION, Outline, Piece, guarded, render
from crisiswire_engine.tasa.settings import TasaSettings
from crisiswire_engine.tasa.tagging import Word, tag
from crisiswire_engine.tasa.times import find_times

FEWEST_CLAUSES = 4
FEWEST_WORDS = 4
RESTATED_SHARE = 0.6
TOLD_SHARE = 0.85
CLAUSE_END = re.compile(r"[。!?;]|(?<!\d),|,(?!\d)")
REPORTED = re.compile("据|称|说|表示|认为|指出|回应|爆料|回忆|年前|[去前]年|\\d{4}年")
REFERS_BACK = re.compile("^ ?(?:[其该此这那他她它但而另还也]|随后|同时)|当[地天日晚时]|该[市县区镇村地]")
CONTACT = re.compile(r"\d[\d -]{5,12}\d")
CASUALTIES = re.compile("遇难|死亡|身亡|受伤|失联|失踪|受灾|牺牲|[死伤]")
TOLL = re.compile(rf"{DEATHS.pattern}|\d[余多万]{{0,2}}[人名]?(?:受伤|失联|失踪|受灾)")
CHATTER = re.compile(
    "转发|扩散|帮转|点赞|关注|戳|谢谢|感谢|拜托|加油|挺住|祈|愿|致敬|安息|天[哪啊呐]|可怕|吓|心疼|泪目|速看|重磅|快讯"
)
CAUSE_LAST = re.compile(
    r"([^,;:。!?()【】“”]+),((?:因为?(?![此而])|由于)[^,;:。!?()【】“”]+|受[^,;:。!?()【】“”]+影响)(。?)"
)


class Polished(NamedTuple):
    text: str
    borrowed: tuple[Doc, ...] = ()


def content_words(words: Iterable[Word]) -> list[str]:
    return [w.text for w in words if len(w.text) > 1 and w.text.isalpha() and w.text not in CHINESE.stop_words]


def word_slots(words: Iterable[Word]) -> list[int]:
    slots: list[int] = slots_of(hash_words(content_words(words))).tolist()
    return slots


def count_spoken(words: Iterable[Word]) -> int:
    return sum(word.text[0].isalnum() for word in words)


@dataclass(frozen=True)
class _Sentence:
    piece: Piece
    words: list[Word]

    @cached_property
    def content(self) -> list[str]:
        return content_words(self.words)

    @cached_property
    def slots(self) -> list[int]:
        return word_slots(self.words)

    @cached_property
    def spoken(self) -> int:
        return count_spoken(self.words)

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        return find_places(self.piece.folded)

    @cached_property
    def guarded(self) -> bool:
        return guarded(self.piece.folded)

    @cached_property
    def factual(self) -> bool:
        folded = self.piece.folded
        return bool(re.search(r"\d", folded) or CASUALTIES.search(folded) or find_times(folded) or self.places)


class _Workings:
    """What has been worked out about parts of one post. A live stream polishes the same posts again and again."""

    def __init__(self) -> None:
        self.sentence = cache(lambda piece, tagger: _Sentence(piece, tag(piece.folded, tagger)))
        self.render, self.places = cache(render), cache(find_places)


_workings = per_source(lambda _: _Workings())


class Context(NamedTuple):
    scorer: TopicScorer
    peers: Sequence[Doc]
    """The topic's candidates."""
    told: Sequence[str]
    """The summary's earlier lines about the same event, folded."""
    room: int
    """The length to aim for."""


def polish(source: Doc, outline: Outline, context: Context, settings: TasaSettings) -> Polished:
    pieces, workings = outline.sentences, _workings(source)
    if settings.filter_clauses:
        sentences = [workings.sentence(piece, settings.tagger) for piece in pieces]
        pieces = [sentence.piece for sentence in _filter(sentences, context)]
    if settings.reorder:
        pieces = [_cause_first(piece) for piece in pieces]
    body = Piece(*map("".join, zip(*pieces, strict=True)))
    text = workings.render(body.written)
    if not settings.supplement:
        return Polished(text)
    if label := _label(outline, body, context.scorer, workings):
        return Polished(f"{label} {text}" if text.startswith("【") else f"{label}：{text}")
    if len(pieces) == 1 and not guarded(body.folded):
        return Polished(*borrow(text, source, context.peers))
    return Polished(text)


def _filter(sentences: list[_Sentence], context: Context) -> list[_Sentence]:
    """The paper drops any clause, and so can leave a toll under the wrong place or a rumour without its denial.

    We drop whole sentences, and only these: a headline that the rest repeats, an opening that an earlier line has
    told, chatter, and the post's end.
    """
    if len(sentences) > 1 and _is_signature(sentences[-1]):
        sentences = sentences[:-1]
    body = sentences[1:][: _reach(sentences[1:], context.room)]
    kept = body if body and _restates(body, sentences[0]) else sentences[: _reach(sentences, context.room)]
    if len(kept) > 1 and _already_told(kept[0], context.told) and _stands_alone(kept[1]):
        kept = kept[1:]
    if sum(len(CLAUSE_END.findall(sentence.piece.folded.rstrip("。!?"))) + 1 for sentence in kept) < FEWEST_CLAUSES:
        return kept
    scores = context.scorer.score_clauses([sentence.slots for sentence in kept]).tolist()
    short = [sentence.spoken < FEWEST_WORDS for sentence in kept]
    bar = max((score for score, is_short in zip(scores, short, strict=True) if is_short), default=0)
    return [
        sentence
        for sentence, score in zip(kept, scores, strict=True)
        if score > bar or not CHATTER.search(sentence.piece.folded) or sentence.guarded or sentence.factual
    ] or kept


def _is_signature(last: _Sentence) -> bool:
    """A few words after the last full stop, such as "photos" or the poster's town."""
    folded = last.piece.folded.strip()
    plain = folded in household_names() or not (last.factual or last.guarded)
    return folded[-1].isalnum() and last.spoken < FEWEST_WORDS and plain


def _already_told(opening: _Sentence, told: Sequence[str]) -> bool:
    folded = opening.piece.folded
    parts = [*opening.content, *NUMBER.findall(folded)]
    repeated = any(sum(part in line for part in parts) >= TOLD_SHARE * len(parts) > 0 for line in told)
    return repeated and not opening.guarded and not REPORTED.search(folded)


def _stands_alone(sentence: _Sentence) -> bool:
    return bool(sentence.places) and not REFERS_BACK.search(sentence.piece.folded)


def _reach(sentences: list[_Sentence], room: int) -> int:
    """How many sentences to keep: those that fit, and on to a later one that bears on them or has the first
    toll or telephone number."""
    count = length = 0
    while count < len(sentences) and (not count or length + len(sentences[count].piece.folded) <= room):
        length += len(sentences[count].piece.folded)
        count += 1
    said = {word for sentence in sentences[:count] for word in sentence.content}
    wanted = [mark for mark in (CONTACT, TOLL) if not any(mark.search(s.piece.folded) for s in sentences[:count])]
    for index in range(count, len(sentences)):
        sentence, folded = sentences[index], sentences[index].piece.folded
        length += len(folded)
        supplies = length <= 2 * room and any(mark.search(folded) for mark in wanted)
        if (
            supplies
            or RETRACTION.search(folded)
            or (sentence.guarded and (index == count or _qualifies(sentence, said)))
        ):
            said.update(word for added in sentences[count : index + 1] for word in added.content)
            count, wanted = index + 1, [mark for mark in wanted if not mark.search(folded)]
    return count


def _qualifies(sentence: _Sentence, said: set[str]) -> bool:
    """Whether the sentence negates or hedges something already said, or is too short to be about anything else."""
    folded = sentence.piece.folded
    if len(sentence.content) < FEWEST_WORDS:
        return True
    marks = [*CHINESE.negation.finditer(folded), *QUALIFIER.finditer(folded)]
    near = {position for mark in marks for position in range(mark.start(), mark.end() + 6)}
    return any(word.text in said and word.start in near for word in sentence.words)


def _restates(body: list[_Sentence], headline: _Sentence) -> bool:
    folded, told = headline.piece.folded, "".join(sentence.piece.folded for sentence in body)
    if not folded.lstrip().startswith("【") or not folded.endswith("】") or headline.guarded:
        return False
    if any(mark not in told for mark in REPORTED.findall(folded)) or "?" in folded or ":" in folded:
        return False
    words = headline.content
    essentials = [*NUMBER.findall(folded), *(folded[start:end][:2] for start, end in headline.places)]
    return all(part in told for part in essentials) and sum(w in told for w in words) >= RESTATED_SHARE * len(words) > 0


def _label(outline: Outline, body: Piece, scorer: TopicScorer, workings: _Workings) -> str:
    """The post's own hashtag, where it names a place or an event that the sentences leave unsaid.

    It must be in common use, as people borrow trending hashtags, and give no toll, as those outlive their truth.
    Sentences that name a place take only the hashtag that their author put before them.
    """
    hashtags = outline.hashtags[:8]
    if hashtags and workings.places(body.folded):
        hashtags = hashtags[: outline.opens_with_hashtag]
    for hashtag in hashtags:
        words = workings.sentence(hashtag, "rjieba").content
        if not words or "," in hashtag.folded or TOLL.search(hashtag.folded):
            continue
        common = scorer.counts.frequency(hash_words(words)).min() >= scorer.counts.posts / 20
        if common and any(word not in body.folded for word in words):
            return workings.render(hashtag.written)
    return ""


def _cause_first(sentence: Piece) -> Piece:
    """The paper moves every clause with a preposition to the front of the post, which can change what it refers to.

    We move only a cause that ends a sentence of two clauses, and only to the front of that sentence.
    """
    match = CAUSE_LAST.fullmatch(sentence.folded)
    if not match or match[1][-1].isdigit() or guarded(sentence.folded) or REPORTED.search(match[1]):
        return sentence
    comma, (effect, cause, stop) = (match.end(1), match.start(2)), map(match.span, (1, 2, 3))
    return Piece(*("".join(text[start:end] for start, end in (cause, comma, effect, stop)) for text in sentence))
