"""A stream's settings: a preset, and changes to it."""

from collections.abc import Mapping

import msgspec

from crisiswire_engine.dcbrts.settings import PAPER as DCBRTS_PAPER
from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.tasa.settings import PAPER as TASA_PAPER
from crisiswire_engine.tasa.settings import TasaSettings


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    dcbrts: DcbrtsSettings = DcbrtsSettings()
    tasa: TasaSettings = TasaSettings()


PRESETS = {"default": Settings(), "paper": Settings(DCBRTS_PAPER, TASA_PAPER)}


def resolve(preset: str, changes: Mapping[str, str]) -> Settings:
    """`changes` has names such as `dcbrts.clusters`. A bad preset, name or value is a ValueError."""
    if preset not in PRESETS:
        raise ValueError(f"there is no preset {preset!r}; choose {' or '.join(PRESETS)}")
    values = msgspec.to_builtins(PRESETS[preset])
    for name, value in changes.items():
        method, _, field = name.partition(".")
        if field not in values.get(method, {}):
            known = ", ".join(f"{method}.{field}" for method in values for field in values[method])
            raise ValueError(f"there is no setting {name!r}; the settings are {known}")
        values[method][field] = value
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"bad setting: {str(error).replace('$.', '')}") from error
