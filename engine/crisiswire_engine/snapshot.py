"""A stream's state as bytes. A snapshot is only a cache: one that is stale or damaged is rebuilt from the log."""

from collections.abc import Sequence
from compression import zstd
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from xxhash import xxh3_64_hexdigest

from crisiswire_engine.models import Models
from crisiswire_engine.settings import Settings
from crisiswire_engine.state import State

Arrays = dict[str, tuple[str, tuple[int, ...], bytearray]]
COMPRESSION: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}


class DamagedSnapshotError(ValueError):
    pass


def snapshot_version(settings: Settings, models: Models, trusted: Sequence[str]) -> str:
    """Changes with the engine's code, the settings, a model or the trusted authors."""
    names = [each.name for parts in (models.classifiers, models.readers) for each in parts.values()]
    names += models.gazetteer.name, models.tools(settings.dcbrts).encoder.name, *sorted(trusted)
    return xxh3_64_hexdigest(msgspec.json.encode([_code_version(), settings, names]))


def encode(state: State) -> bytes:
    arrays = {name: (array.dtype.str, array.shape, array.tobytes()) for name, array in state.items()}
    return zstd.compress(msgspec.msgpack.encode(arrays), options=COMPRESSION)


def decode(snapshot: bytes) -> State:
    try:
        arrays = msgspec.msgpack.decode(zstd.decompress(snapshot), type=Arrays)
    except (zstd.ZstdError, msgspec.DecodeError) as error:
        raise DamagedSnapshotError(str(error)) from error
    return {name: np.frombuffer(content, dtype).reshape(shape) for name, (dtype, shape, content) in arrays.items()}


@cache
def _code_version() -> str:
    return xxh3_64_hexdigest(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))
