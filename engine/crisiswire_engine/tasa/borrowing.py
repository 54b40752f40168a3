"""Information supplement: a missing time or place, taken from another post that states the same fact."""

import re
from collections.abc import Sequence

from crisiswire_engine.posts import Doc
from crisiswire_engine.tasa.sentences import LONGEST_READ, Piece, guarded, outline, places_in
from crisiswire_engine.tasa.times import find_times
from crisiswire_engine.text.characters import fold

FEWEST_WORDS = 3
MOST_WITNESSES = 8
MOST_FOREIGN_CHARACTERS = 1
SAME_DAY = 24 * 3600 * 10**6
DATED = re.compile(r"(?!截).*\d月\d{1,2}[日号]")
PHRASE = re.compile(r"\w+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def mostly_own(text: str, added: str) -> bool:
    """Whether the line would still be mainly its source's, counting distinct characters."""
    return 2 * len(set(added)) <= len({character for character in text if character > "\u3400" and character.isalpha()})


def borrow(text: str, source: Doc, peers: Sequence[Doc]) -> tuple[str, tuple[Doc, ...]]:
    """The paper takes a time and a place from the topic words, which may belong to any post of the topic.

    Ours come from a peer that opens with this same sentence and the missing part, if no similar peer says otherwise.
    """
    folded = fold(text)
    times, places = find_times(folded), places_in(folded, source)
    specific = len(source.claim.words) >= FEWEST_WORDS and (places or NUMBER.search(folded)) and "我" not in folded
    if (times and places) or not specific:
        return text, ()
    similar = [peer for peer in peers if peer is not source and peer.claim.supports(source.claim)]
    witnesses = [
        (peer, sentence) for peer in similar[:MOST_WITNESSES] if (sentence := _same_fact(source, folded, peer))
    ]
    added, lenders = "", []
    for missing, find in ((not times, _times_in), (not places, places_in)):
        offers = [(peer, sentence.part(*span)) for peer, sentence in witnesses for span in find(sentence.folded, peer)]
        if not missing or not offers:
            continue
        lender, offer = offers[0]
        named = (peer.folded[start:end] for peer in similar for start, end in find(peer.folded[:LONGEST_READ], peer))
        # A place that the reader misses still shows as characters that the lender does not have.
        openings = "".join(peer.folded.partition("。")[0] for peer in similar)
        agreed = all(name in offer.folded for name in named) and set(filter(str.isalnum, openings)) <= set(
            lender.folded
        )
        if agreed and (find is places_in or DATED.match(offer.folded)):
            added += offer.written + "，"
            lenders.append(lender)
    return (added + text, tuple(dict.fromkeys(lenders))) if mostly_own(text, added) else (text, ())


def _times_in(folded: str, _: Doc) -> list[tuple[int, int]]:
    return find_times(folded)


def _same_fact(source: Doc, folded: str, peer: Doc) -> Piece | None:
    """The peer's opening sentence, if it has all that the line has, and little else but a time and a place."""
    dated = source.post.has_own_time and peer.post.has_own_time
    if (dated and abs(source.post.time - peer.post.time) > SAME_DAY) or guarded(peer.folded):
        return None
    if (parts := peer.once(outline)) is None:
        return None
    sentence = parts.sentences[0]
    if not all(phrase in sentence.folded for phrase in PHRASE.findall(folded)):
        return None
    rest = sentence.folded
    for start, end in (*find_times(rest), *places_in(rest, peer)):
        rest = rest[:start] + " " * (end - start) + rest[end:]
    foreign = sum(character.isalnum() and character not in folded for character in rest)
    same_numbers = set(NUMBER.findall(rest)) <= set(NUMBER.findall(folded)) <= set(NUMBER.findall(sentence.folded))
    return sentence if same_numbers and foreign <= MOST_FOREIGN_CHARACTERS else None
