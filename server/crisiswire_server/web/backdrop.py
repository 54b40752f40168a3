"""Drawing the map's own tiles, which need no network: outlines, and the gazetteer's towns."""

from functools import cache, lru_cache
from xml.sax.saxutils import escape

import numpy as np
import shapely
from numpy.typing import NDArray

from crisiswire_engine.places import Gazetteer, Level
from crisiswire_server.web.outlines import Points, outlines, projected

PIXELS = 512
BLEED = 4
LABEL_ROOM = np.array([130, 56])
"""Pixels across and down within which only the largest town is named."""
WATER, LAND = "#cfe0ec", "#f6f5f0"
LINES = {
    "rivers": (4, 'stroke="#b5cfe2"'),
    "states": (3, 'stroke="#cfcbc2"'),
    "countries": (0, 'stroke="#a9a399"'),
}
"""From which zoom each is drawn, and how."""


@lru_cache(512)
def tile(zoom: int, x: int, y: int, language_code: str) -> bytes:
    scale, corner = PIXELS * 2**zoom, np.array([x, y]) * PIXELS
    bounds = (*(corner - BLEED) / scale, *(corner + PIXELS + BLEED) / scale)

    def paths(name: str) -> list[tuple[str, bool]]:
        tree, lakes = outlines(name, "c" if zoom < 2 else "l" if zoom < 4 else "i")
        rows = np.sort(tree.query(shapely.box(*bounds)))
        shapes = shapely.clip_by_rect(tree.geometries[rows], *bounds)
        shapes = shapely.transform(shapes, lambda points: points * scale - corner)
        seen = shapely.length(shapes) > 3
        return list(zip(map(_path, shapes[seen]), lakes[rows][seen].tolist(), strict=True))

    parts = [f'<rect width="{PIXELS}" height="{PIXELS}" fill="{WATER}"/>']
    parts += (f'<path d="{path}" fill="{WATER if lake else LAND}"/>' for path, lake in paths("gshhs"))
    for name, (least_zoom, style) in LINES.items():
        if zoom >= least_zoom:
            parts.append(f'<path d="{"".join(path for path, _ in paths(name))}" fill="none" {style}/>')
    for id, (left, top) in _named_towns(scale, corner):
        name = escape(Gazetteer.default().label(id, language_code))
        parts.append(f'<text x="{left:.0f}" y="{top + 4:.0f}">{name}</text>')
    text = 'font-family="sans-serif" font-size="11" text-anchor="middle" fill="#6b7480"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {PIXELS} {PIXELS}" xml:lang="{language_code}"'
    return f"{start} {text}>{''.join(parts)}</svg>".encode()


def _path(shape: shapely.Geometry) -> str:
    parts = shapely.get_parts(shape) if shape.geom_type.startswith("Multi") else [shape]
    return "".join("M" + " ".join(map(str, shapely.get_coordinates(part).round(1).ravel().tolist())) for part in parts)


def _named_towns(scale: int, corner: NDArray[np.int64]) -> list[tuple[int, Points]]:
    """The choice depends only on a town's neighbours, so two tiles agree on a name that lies across their edge."""
    ids, points = _towns()
    pixels = points * scale
    cell = LABEL_ROOM / 2
    least, most = (corner - 2 * LABEL_ROOM) // cell * cell, ((corner + PIXELS + 2 * LABEL_ROOM) // cell + 1) * cell
    near = np.flatnonzero(((pixels >= least) & (pixels < most)).all(axis=1))
    cells = ((pixels[near] - least) // cell).astype(int) @ [1, 1000]
    largest = near[np.sort(np.unique(cells, return_index=True)[1])]
    spots = pixels[largest] - corner
    crowded = np.tril((np.abs(spots[:, None] - spots) < LABEL_ROOM * 0.75).all(axis=2), -1).any(axis=1)
    shown = ~crowded & (np.abs(spots - PIXELS / 2) < PIXELS / 2 + LABEL_ROOM).all(axis=1)
    return list(zip(ids[largest[shown]].tolist(), spots[shown], strict=True))


@cache
def _towns() -> tuple[NDArray[np.int64], Points]:
    """The largest first. China's cities are counties. An operator's own places stay out, as tiles need no token."""
    index = Gazetteer.default().indexes[0]
    columns = index.columns
    chinese = [place.id for place in Gazetteer.default().parts(0) if place.name == "China"]
    provinces = index.ids[np.isin(columns["parent"], chinese)]
    prefectures = index.ids[np.isin(columns["parent"], provinces)]
    rows = np.flatnonzero((columns["level"] == Level.TOWN) | np.isin(columns["parent"], [*provinces, *prefectures]))
    rows = rows[np.argsort(-columns["population"][rows].astype(np.int64), kind="stable")]
    return index.ids[rows], projected(np.column_stack([columns["lon"][rows], columns["lat"][rows]]).astype(float))
