"""All that the ledger needs of a post: its facts, and clues to their event."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct, structs

from crisiswire_engine.facts.clues import Clues, clues_in, stories
from crisiswire_engine.facts.records import MOST_FACTS, Fact, Stretch
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.facts.trackers import EXTRACTORS


class Finding(Struct, frozen=True, array_like=True, gc=False):
    seq: int
    time: int
    author: int
    story: Stretch
    clues: Clues
    facts: tuple[tuple[int, Fact], ...]
    """Each with the position of its tracker."""
    terms: bytes
    """The hashes of the post's content words."""
    posts: int = 0
    """How many situational posts it stands for in its event's size."""
    copy: bool = False


def findings_of(scene: Scene, posts: int = 0, *, copy: bool = False, always: bool = False) -> Iterator[Finding]:
    """One for the post, and one more for each further story, or area, that it has facts about."""
    doc, post = scene.doc, scene.doc.post
    extractors = enumerate(() if copy else EXTRACTORS)
    facts = [(at, fact) for at, extract in extractors for fact in islice(extract(scene), MOST_FACTS)]
    if not facts and not posts and not always:
        return
    head, terms = (post.seq, scene.time, post.author_key), doc.terms.tobytes()
    lead = None
    for story in stories(scene):
        told = [each for each in facts if story[0] <= each[1].words[0] < story[1]]
        if lead and not told:
            continue
        clues = clues_in(scene, story, scene.mentions)
        if lead and not clues.hazards and not clues.storm:
            clues = Clues(lead.hazards, lead.storm, lead.storm_words, lead.tags, clues.spots or lead.spots)
        depth = 2 if len(clues.hazards) > 1 else 1  # A post of several hazards may be a list of several events.
        areas = {fact.place[:depth] for _, fact in told if fact.place and fact.place[0] > 0}
        for area in sorted(areas) if areas and len({each.where[:depth] for each in clues.spots}) > 1 else ():
            there = [each for each in told if each[1].place[:depth] == area]
            told = [each for each in told if each not in there]
            local = clues_in(scene, story, [each for each in scene.mentions if each.where[:depth] == area])
            start, end = scene.sentence(there[0][1].words)
            own = doc.language.words.hazards_in(doc.folded[start:end]) if depth > 1 else ()
            yield Finding(*head, story, structs.replace(local, hazards=own or local.hazards), tuple(there), terms)
        if told or (not lead and (posts or always)):
            yield Finding(*head, story, clues, tuple(told), terms, 0 if lead else posts, copy)
        lead = lead or clues
