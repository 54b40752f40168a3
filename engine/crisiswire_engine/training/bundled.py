"""The model-labelled data that comes with the package, and the recipe of the shipped classifiers."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crisiswire_engine.labels import Category
from crisiswire_engine.lang import CHINESE, ENGLISH, Language
from crisiswire_engine.training.examples import Example
from crisiswire_engine.training.layouts import example_from

MODEL_LABELLED = Path(__file__).parent / "model_labelled"
OFF_TOPIC_STEP, CARRIED_STEP = 24, 3
TEACHERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


@dataclass(frozen=True)
class Recipe:
    language: Language
    examples: Sequence[Example]
    teacher: str | None = None
    carried: Sequence[Example] = ()
    """Labelled posts in another language, which only a multilingual teacher reads."""
    tests: Sequence[Example] = ()
    """Scored, and never learnt from."""


def fictional_examples(language: Language) -> list[Example]:
    return [
        replace(example_from(row, "fictional"), scored=False) for row in bundled_rows(f"{language.code}_fictional.tsv")
    ]


def shipped_recipe(language: Language, read: Callable[[str], list[Example]]) -> Recipe:
    """`read` gives the examples under a path within the data folder."""
    t26 = read("en/crisislex-t26")
    if language is ENGLISH:
        t26, t6 = [_without_loose_label(example) for example in t26], read("en/crisislex-t6")
        on_topic, off_topic = [e for e in t6 if not e.category], [e for e in t6 if e.category]
        examples = [*t26, *on_topic, *_labelled_by_id([*t26, *on_topic], ENGLISH), *off_topic[::OFF_TOPIC_STEP]]
        tests = [replace(example, event="trec-is-2018") for example in read("en/trec-is-2018.jsonl.gz")]
        return Recipe(ENGLISH, examples, TEACHERS["en"], tests=tests)
    # The one event with labels of urgency is cut in two, so that each part is scored by a network that saw the other.
    rescue = read("zh/streams/henan_floods.jsonl.gz")
    last_day = max(example.time[:10] for example in rescue)
    rescue = [replace(e, event=f"{e.event} ({'on' if e.time >= last_day else 'before'} {last_day})") for e in rescue]
    examples = [*read("zh/crisisnlp-c"), *rescue, *_labelled_by_id(rescue, CHINESE)]
    carried = [*_labelled_by_id(t26, ENGLISH)[::CARRIED_STEP], *fictional_examples(ENGLISH)]
    return Recipe(CHINESE, examples, TEACHERS["zh"], carried)


def _without_loose_label(example: Example) -> Example:
    """CrisisLexT26's "other useful information" holds commentary and links to pictures as well as facts. As in
    DCBRTS's Table 2 it is not taken as situational. A model has labelled it instead."""
    loose = example.situational and example.category in (None, Category.OTHER_INFORMATION)
    return replace(example, situational=None) if loose else example


def _labelled_by_id(examples: Sequence[Example], language: Language) -> list[Example]:
    """Copies with a model's labels, and people's category if they gave one. They are learnt from, and the originals
    are scored."""
    labels = {row["id"]: example_from(row | {"text": ""}, "") for row in bundled_rows(f"{language.code}_by_id.tsv")}
    return [
        replace(
            example,
            situational=added.situational,
            category=example.category or added.category,
            urgency=added.urgency,
            scored=False,
        )
        for example in examples
        if (added := labels.get(example.id))
    ]


def bundled_rows(name: str) -> list[dict[str, str]]:
    lines = (MODEL_LABELLED / name).read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t", quoting=csv.QUOTE_NONE))
