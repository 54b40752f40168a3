"""Counting a post's named entities with spaCy: by rules and a gazetteer, or with a statistical model."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from typing import TYPE_CHECKING, Any

from crisiswire_engine.lang.en import entities as words
from crisiswire_engine.places import country_names

if TYPE_CHECKING:
    from spacy.language import Language

KEPT_WORDS = 10_000

NAME: dict[str, Any] = {"IS_TITLE": True, "IS_STOP": False, "IS_ALPHA": True, "OP": "{1,4}"}
NUMBER = {"LIKE_NUM": True}


def _any_of(listed: str) -> dict[str, Any]:
    return {"LOWER": {"IN": listed.split()}}


RULES: list[tuple[str, list[dict[str, Any]]]] = [
    ("CARDINAL", [NUMBER]),
    ("QUANTITY", [NUMBER, _any_of(words.UNITS)]),
    ("MONEY", [{"IS_CURRENCY": True}, NUMBER]),
    ("TIME", [{"SHAPE": {"IN": ["d:dd", "dd:dd", "d:ddxx", "dd:ddxx"]}}]),
    ("TIME", [NUMBER, _any_of("am pm a.m. p.m.")]),
    ("DATE", [_any_of(words.DAYS)]),
    ("DATE", [_any_of(words.MONTHS), NUMBER]),
    ("FAC", [NAME, _any_of(words.PLACE_ENDINGS)]),
    ("ORG", [NAME, _any_of(words.ORGANIZATION_ENDINGS)]),
    ("ORG", [{"IS_UPPER": True, "IS_ALPHA": True, "IS_STOP": False, "LENGTH": {">=": 3, "<=": 6}}, {"IS_LOWER": True}]),
    ("LOC", [_any_of("in at near across outside toward towards"), NAME]),
]


class EntityCounter:
    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._lock = threading.Lock()

    @classmethod
    def from_model(cls, name_or_folder: str) -> EntityCounter:
        import spacy

        nlp = spacy.load(name_or_folder)
        if not {"ner", "entity_ruler"} & set(nlp.pipe_names):
            raise ValueError(f"the spaCy model {name_or_folder} finds no entities: it has no 'ner' component")
        return cls(nlp)

    def count(self, texts: Sequence[str]) -> list[int]:
        # spaCy keeps every word that it sees outside a memory zone, and reads those that it has kept much faster.
        with self._lock, nullcontext() if len(self._nlp.vocab) < KEPT_WORDS else self._nlp.memory_zone():
            return [len(document.ents) for document in self._nlp.pipe(texts)]


@cache
def rule_based_counter() -> EntityCounter:
    from spacy.lang.en import English

    nlp = English()
    ruler: Any = nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"})
    ruler.add_patterns([{"label": label, "pattern": pattern} for label, pattern in RULES])
    ruler.add_patterns([{"label": "GPE", "pattern": name} for name in country_names()])
    return EntityCounter(nlp)
