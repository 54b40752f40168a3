"""The settings that the papers compare: baselines, ablations and sweeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from msgspec.structs import replace

from crisiswire_engine.dcbrts import settings as dcbrts
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.settings import PRESETS, Settings, resolve
from crisiswire_engine.tasa import settings as tasa

Systems = dict[str, Settings]

FEATURE_WEIGHTS = {"anti-redundancy": "alpha", "TF-IDF": "beta", "length": "gamma", "entities": "entity_weight"}
PAPER_SWEEPS = {
    "figure-4": "dcbrts.clusters=10,20,30,40,50,60",
    "figure-5": "dcbrts.cluster_posts=10,20,30,40,50,60",
    "figure-6": "dcbrts.initial_posts=200,400,600,800,1000",
    "table-15": "dcbrts.bound=0,0.2,0.4,0.6,0.8",
}
"""DCBRTS's sensitivity analysis. Table 15 has the published values, and the others are ours, around its choices."""


def method_of(language: str) -> str:
    """The part of the settings that a language obeys."""
    return "dcbrts" if language == ENGLISH.code else "tasa"


def baselines(language: str) -> Systems:
    return _for(language, dcbrts.BASELINES, tasa.BASELINES)


def ablations(language: str) -> Systems:
    """For English, Table 16: equal weights on each set of the four features of Eq. 6."""
    sets = (kept for size in range(1, 5) for kept in combinations(FEATURE_WEIGHTS, size))
    table_16 = {
        f"paper, by {' + '.join(kept)}": replace(
            dcbrts.PAPER, **{weight: (feature in kept) / len(kept) for feature, weight in FEATURE_WEIGHTS.items()}
        )
        for kept in sets
    }
    return _for(language, table_16, tasa.ABLATIONS)


@dataclass(frozen=True)
class Sweep:
    setting: str
    systems: Systems
    """By the setting's value."""

    @classmethod
    def parse(cls, text: str, preset: str | None, changes: Mapping[str, str]) -> Sweep:
        """`text` is `SETTING=VALUE,VALUE...`, or a name from PAPER_SWEEPS, whose preset is `paper` unless given."""
        preset = preset or ("paper" if text in PAPER_SWEEPS else "default")
        setting, _, listed = PAPER_SWEEPS.get(text, text).partition("=")
        if not listed:
            raise ValueError(f"cannot vary {text!r}: give SETTING=VALUE,VALUE,... or one of {', '.join(PAPER_SWEEPS)}")
        values = map(str.strip, listed.split(","))
        return cls(setting, {value: resolve(preset, {**changes, setting: value}) for value in values})


def _for(
    language: str, english: Mapping[str, dcbrts.DcbrtsSettings], chinese: Mapping[str, tasa.TasaSettings]
) -> Systems:
    paper = PRESETS["paper"]
    if language == ENGLISH.code:
        return {name: replace(paper, dcbrts=settings) for name, settings in english.items()}
    return {name: replace(paper, tasa=settings) for name, settings in chinese.items()}
