"""Two fictional crises, written for this project: a flood in English and an earthquake in Chinese.

Every place, handle, link, phone number and event in them is invented, and the coordinates are arbitrary.
"""

from pathlib import Path
from typing import Any

SAMPLES: dict[str, Path] = {
    "en": Path(__file__).with_name("fictional-flood-en.jsonl"),
    "zh": Path(__file__).with_name("fictional-earthquake-zh.jsonl"),
}
PLACES = Path(__file__).with_name("fictional-places.csv")
TRUSTED_AUTHORS = "valley_police", "kelmsford_council", "云岫应急"
NOTICE = "The samples are fictional: every place, handle and phone number in them is invented."


def with_places(models: dict[str, Any]) -> dict[str, Any]:
    """A server's model options, with the samples' own gazetteer."""
    return models | {"gazetteer_files": (*models["gazetteer_files"], PLACES)}
