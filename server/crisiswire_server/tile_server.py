"""A tile server that the operator names for the page's map."""

import re
from dataclasses import dataclass

ADDRESS = re.compile(r"(https?://[a-zA-Z0-9.-]+(?::\d+)?)/[!-~]*")


@dataclass(frozen=True)
class TileServer:
    address: str
    credit: str = ""

    def __post_init__(self) -> None:
        fields = set(re.findall(r"\{.*?\}", self.address))
        if not ADDRESS.fullmatch(self.address) or fields != {"{z}", "{x}", "{y}"}:
            raise ValueError("--map-tiles must look like https://HOST/PATH/{z}/{x}/{y}.png, with no other {field}")

    @property
    def origin(self) -> str:
        return ADDRESS.sub(r"\1", self.address)
