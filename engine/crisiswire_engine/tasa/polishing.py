"""The three polishing steps (section 3.2), each held to what cannot make a true post false."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

from crisiswire_engine.labels import Flag, Tag
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.places import household_names
from crisiswire_engine.posts import Doc
from crisiswire_engine.sketches.hashing import hash_words
from crisiswire_engine.tasa.borrowing import NUMBER, borrow
from crisiswire_engine.tasa.sample import slots_of
from crisiswire_engine.tasa.scoring import TopicScorer
from crisiswire_engine.tasa.sentences import (
    LONGEST_READ,
    QUALIFIER,
    RETRACTION,
    Outline,
    Piece,
    gives_count,
    guarded,
    places_in,
    render,
)
from crisiswire_engine.tasa.settings import Tagger, TasaSettings
from crisiswire_engine.tasa.tagging import Word, tag
from crisiswire_engine.tasa.times import find_times
from crisiswire_engine.text.phones import find_phones

FEWEST_CLAUSES = 4
FEWEST_WORDS = 4
RESTATED_SHARE = 0.6
CLAUSE_END = re.compile(r"[。!?;]|(?<!\d),|,(?!\d)")
REPORTED = re.compile("据|称|说|表示|认为|指出|回应|爆料|回忆|年前|[去前]年|\\d{4}年")
PERIL = re.compile("[困埋]|落水|失联|走失|遇险")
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
    doc: Doc
    piece: Piece
    tagger: Tagger

    @cached_property
    def words(self) -> list[Word]:
        return tag(self.piece.folded, self.tagger)

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        return places_in(self.piece.folded, self.doc)

    @cached_property
    def essentials(self) -> set[str]:
        """Which it has of a count of people and a telephone number."""
        has = {"count": gives_count(self.piece.folded, self.doc), "phone": find_phones(self.piece.folded, eager=True)}
        return set(filter(has.get, has))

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
    def guarded(self) -> bool:
        return guarded(self.piece.folded)

    @cached_property
    def factual(self) -> bool:
        folded = self.piece.folded
        return bool(re.search(r"\d", folded) or self.essentials or find_times(folded) or self.places)


def _sentences_of(doc: Doc) -> Callable[[Piece, Tagger], _Sentence]:
    """A live stream polishes the same posts again and again."""
    return cache(partial(_Sentence, doc))


class Context(NamedTuple):
    scorer: TopicScorer
    peers: Sequence[Doc]
    """The topic's candidates."""
    room: int
    """The length to aim for."""


def polish(source: Doc, outline: Outline, context: Context, settings: TasaSettings) -> Polished:
    pieces = outline.sentences
    if settings.filter_clauses:
        pieces = [sentence.piece for sentence in _filter(source, pieces, context, settings.tagger)]
    if settings.reorder:
        pieces = [_cause_first(piece) for piece in pieces]
    body = Piece(*map("".join, zip(*pieces, strict=True)))
    text = render(body.written)
    if not settings.supplement:
        return Polished(text)
    if label := _label(source, outline, body, context.scorer):
        return Polished(f"{label} {text}" if text.startswith("【") else f"{label}：{text}")
    if len(pieces) == 1 and not guarded(body.folded):
        return Polished(*borrow(text, source, context.peers))
    return Polished(text)


def _filter(source: Doc, pieces: list[Piece], context: Context, tagger: Tagger) -> list[_Sentence]:
    """The paper drops any clause, and so can leave a toll under the wrong place or a rumour without its denial.

    We drop whole sentences, and only these: a headline that the rest repeats, chatter, and the post's end.
    """
    sentences = [source.once(_sentences_of)(piece, tagger) for piece in pieces]
    if len(sentences) > 1 and _is_signature(sentences[-1]):
        sentences = sentences[:-1]
    room = LONGEST_READ if _ends_matter(source) else context.room
    body = sentences[1:][: _reach(sentences[1:], room)]
    kept = body if body and _restates(body, sentences[0]) else sentences[: _reach(sentences, room)]
    clauses = sum(len(CLAUSE_END.findall(sentence.piece.folded.rstrip("。!?"))) + 1 for sentence in kept)
    if clauses < FEWEST_CLAUSES or not any(CHATTER.search(sentence.piece.folded) for sentence in kept):
        return kept
    scores = context.scorer.score_clauses([sentence.slots for sentence in kept]).tolist()
    short = [sentence.spoken < FEWEST_WORDS for sentence in kept]
    bar = max((score for score, is_short in zip(scores, short, strict=True) if is_short), default=0)
    return [
        sentence
        for sentence, score in zip(kept, scores, strict=True)
        if score > bar or not CHATTER.search(sentence.piece.folded) or sentence.guarded or sentence.factual
    ] or kept


def _ends_matter(source: Doc) -> bool:
    """A story of people in danger gives its outcome last, in any words, and so may a denial. A toll is no story."""
    peril = PERIL.search(source.folded, 0, 200) and not source.spans(Tag.DEAD)
    return bool(peril or source.study.flags & (Flag.OUTCOME | Flag.DENIAL))


def _is_signature(last: _Sentence) -> bool:
    """A few words after the last full stop, such as "photos" or the poster's town."""
    folded = last.piece.folded.strip()
    if not folded[-1].isalnum() or last.spoken >= FEWEST_WORDS:
        return False
    return folded in household_names() or not (last.factual or last.guarded)


def _reach(sentences: list[_Sentence], room: int) -> int:
    """How many sentences to keep: those that fit, and on to a later one that bears on them or has the first
    toll or telephone number."""
    count = length = 0
    while count < len(sentences) and (not count or length + len(sentences[count].piece.folded) <= room):
        length += len(sentences[count].piece.folded)
        count += 1
    if count == len(sentences):
        return count
    said = {word for sentence in sentences[:count] for word in sentence.content}
    given = {kind for sentence in sentences[:count] for kind in sentence.essentials}
    for index in range(count, len(sentences)):
        sentence, folded = sentences[index], sentences[index].piece.folded
        length += len(folded)
        supplies = length <= 2 * room and not sentence.essentials <= given
        if (
            supplies
            or RETRACTION.search(folded)
            or (sentence.guarded and (index == count or _qualifies(sentence, said)))
        ):
            said.update(word for added in sentences[count : index + 1] for word in added.content)
            count, given = index + 1, given | sentence.essentials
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


def _label(source: Doc, outline: Outline, body: Piece, scorer: TopicScorer) -> str:
    """The post's own hashtag, where it names a place or an event that the sentences leave unsaid.

    It must be in common use, as people borrow trending hashtags, and give no toll, as those outlive their truth.
    Sentences that name a place take only the hashtag that their author put before them.
    """
    hashtags = outline.hashtags[:8]
    if hashtags and places_in(body.folded, source):
        hashtags = hashtags[: outline.opens_with_hashtag]
    for hashtag in hashtags:
        words = content_words(tag(hashtag.folded))
        if not words or "," in hashtag.folded or gives_count(hashtag.folded, source):
            continue
        common = scorer.counts.frequency(hash_words(words)).min() >= scorer.counts.posts / 20
        if common and any(word not in body.folded for word in words):
            return render(hashtag.written)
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
