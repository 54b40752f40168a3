"""A trained network as plain arrays, and the file that holds them."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray
from xxhash import xxh3_64

from crisiswire_engine.kernel import Floats, Hashes
from crisiswire_engine.labels import Category
from crisiswire_engine.lang import LANGUAGES, Language
from crisiswire_engine.reader.rows import FIRST_WORD

SHIPPED = Path(__file__).parent / "models"
FORMAT = 1
MEANING_SIZE = 64
WIDTHS = (1, 2, 3)

# The network's outputs. That of a category is at the category's own value.
SITUATIONAL = 0
CATEGORIES = slice(Category.AFFECTED_PEOPLE.value, Category.UNRELATED + 1)
URGENCY = CATEGORIES.stop
OUTPUTS = URGENCY + 1

Steps = NDArray[np.int8]


def quantize(table: Floats, levels: int = 127) -> tuple[Steps, Floats]:
    """A byte for each value, and a scale for each row."""
    scales = (np.abs(table).max(axis=1) / levels).astype(np.float32)
    return np.rint(table / np.maximum(scales, 1e-30)[:, None]).astype(np.int8, order="C"), scales


def digest(arrays: Iterable[NDArray[Any]]) -> str:
    return xxh3_64(b"".join(array.tobytes() for array in arrays)).hexdigest()[:10]


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """An earlier model at `path` stays whole until the new one is."""
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
    partial.replace(path)


@dataclass(frozen=True, eq=False)
class Weights:
    language: Language
    words: Hashes
    meanings: Steps
    """A vector for each word, which training on labels never changes."""
    meaning_scales: Floats
    embeddings: Steps
    """The network's input for each row: those below `FIRST_WORD`, then the words."""
    embedding_scales: Floats
    taps: Floats
    """The filters' weights on a token (widths 1, 2, 3), on the one before (2, 3) and on the one before that (3)."""
    filter_bias: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __post_init__(self) -> None:
        """Compiled loops check no bounds, so nothing may reach them in the wrong shape."""
        words, filters, units = self.words.size, self.filter_bias.size // len(WIDTHS), self.hidden_bias.size
        depth = self.taps.size // max(sum(WIDTHS) * filters, 1)
        expected = {
            "words": (np.uint64, (words,)),
            "meanings": (np.int8, (words, MEANING_SIZE)),
            "meaning_scales": (np.float32, (words,)),
            "embeddings": (np.int8, (FIRST_WORD + words, depth)),
            "embedding_scales": (np.float32, (FIRST_WORD + words,)),
            "taps": (np.float32, (depth, sum(WIDTHS) * filters)),
            "filter_bias": (np.float32, (len(WIDTHS) * filters,)),
            "hidden": (np.float32, (units, 2 * len(WIDTHS) * filters)),
            "hidden_bias": (np.float32, (units,)),
            "output": (np.float32, (OUTPUTS, units)),
            "output_bias": (np.float32, (OUTPUTS,)),
        }
        for name, array in self.arrays().items():
            kind, shape = expected[name]
            if array.dtype != kind or array.shape != shape or not array.size:
                raise ValueError(f"its array '{name}' has the wrong type or shape")
            if array.dtype == np.float32 and not np.isfinite(array).all():
                raise ValueError(f"its array '{name}' holds values that are not finite")

    @classmethod
    def from_file(cls, path: Path) -> Weights:
        with path.open("rb") as file:
            try:
                stored = NpzFile(file, allow_pickle=False)
                version = int(stored["format"])
                if version == FORMAT:
                    arrays = {name: np.ascontiguousarray(stored[name]) for name in _ARRAYS}
                    return cls(LANGUAGES[str(stored["language"])], **arrays)
            except (BadZipFile, EOFError, KeyError, MemoryError, TypeError, ValueError, zlib.error) as error:
                raise ValueError(f"{path} is not a model made by `crisiswire train`: {error}") from error
        remedy = "upgrade Crisiswire" if version > FORMAT else "train it again"
        raise ValueError(f"{path} is a model of format {version}, and this version reads format {FORMAT}: {remedy}")

    def save(self, path: Path) -> None:
        save_arrays(path, {"format": FORMAT, "language": self.language.code, **self.arrays()})

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in _ARRAYS}

    def digest(self) -> str:
        return digest(self.arrays().values())


_ARRAYS = [field.name for field in fields(Weights) if field.name != "language"]
