"""Information supplement: a missing time or place, taken from another post that states the same fact."""

import re
from collections.abc import Sequence

from crisiswire_engine.sources import Source
from crisiswire_engine.tasa.places import find_places
from crisiswire_engine.tasa.sentences import Piece, guarded, outline
from crisiswire_engine.tasa.times import find_times
from crisiswire_engine.text.characters import fold

FEWEST_SHARED_WORDS = 3
MOST_FOREIGN_CHARACTERS = 3
SAME_DAY = 24 * 3600 * 10**6
DATED = re.compile(r"(?!截).*\d月\d{1,2}[日号]")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def mostly_own(text: str, added: str) -> bool:
    """Whether the line would still be mainly its source's, counting distinct characters."""
    return 2 * len(set(added)) <= len({character for character in text if character > "\u3400" and character.isalpha()})


def borrow(text: str, source: Source, peers: Sequence[Source]) -> tuple[str, tuple[Source, ...]]:
    """The paper takes a time and a place from the topic words, which may belong to any post of the topic.

    Ours come from the peers that have one sentence with all this line's words and numbers, and only if they agree.
    """
    folded = fold(text)
    times, places = find_times(folded), find_places(folded)
    words = [word for word in source.words() if word in folded]
    specific = len(set(words)) >= FEWEST_SHARED_WORDS and (places or NUMBER.search(folded))
    if (times and places) or not specific:
        return text, ()
    witnesses = [(peer, sentence) for peer in peers if (sentence := _same_fact(source, folded, words, peer))]
    added, lenders = "", []
    for missing, find in ((not times, find_times), (not places, find_places)):
        offers = [(peer, sentence.part(*span)) for peer, sentence in witnesses for span in find(sentence.folded)]
        if missing and len({offer.folded for _, offer in offers}) == 1:
            lender, offer = offers[0]
            if (find is find_places or DATED.match(offer.folded)) and mostly_own(text, added + offer.written):
                added += offer.written + "，"
                lenders.append(lender)
    return added + text, tuple(dict.fromkeys(lenders))


def _same_fact(source: Source, folded: str, words: list[str], peer: Source) -> Piece | None:
    """The peer's opening sentence, if it states the line's fact and little else."""
    dated = source.post.has_own_time and peer.post.has_own_time
    if peer is source or (dated and abs(source.post.time - peer.post.time) > SAME_DAY):
        return None
    if not peer.claim.supports(source.claim) or (parts := outline(peer)) is None:
        return None
    sentence = parts.sentences[0]
    rest = sentence.folded
    if not all(word in rest for word in words) or any(guarded(part.folded) for part in parts.sentences):
        return None
    for start, end in (*find_times(rest), *find_places(rest)):
        rest = rest[:start] + " " * (end - start) + rest[end:]
    foreign = [character for character in rest if character.isalnum() and character not in folded]
    same_numbers = set(NUMBER.findall(rest)) <= set(NUMBER.findall(folded)) <= set(NUMBER.findall(sentence.folded))
    return sentence if same_numbers and len(foreign) <= MOST_FOREIGN_CHARACTERS else None
