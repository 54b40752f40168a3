"""Two fictional crises, written for this project: a flood in English and an earthquake in Chinese.

Every place, handle, phone number and event in them is invented.
"""

from pathlib import Path

SAMPLES: dict[str, Path] = {
    "en": Path(__file__).with_name("fictional-flood-en.jsonl"),
    "zh": Path(__file__).with_name("fictional-earthquake-zh.jsonl"),
}
