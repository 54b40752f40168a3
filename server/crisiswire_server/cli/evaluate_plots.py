"""A sweep as a picture: a row of plots for each case, and a column for each kind of ROUGE."""

import math
from collections.abc import Sequence
from io import BytesIO

from crisiswire_engine.evaluation.comparison import COWTS, HUMAN, RANDOM, Case
from crisiswire_engine.evaluation.rouge import MEASURES

FORMATS = ("png", "svg", "pdf")
LEVELS = {HUMAN: ("tab:green", "-."), COWTS: ("tab:orange", "--"), RANDOM: ("tab:gray", ":")}
CHINESE_FONTS = {"Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "PingFang SC", "Microsoft YaHei"}


def plot_sweep(cases: Sequence[Case], setting: str, values: Sequence[str], part: str, file_format: str) -> bytes:
    """`values` name the results to draw, and `part` is a field of `Score`."""
    from matplotlib import font_manager, rc_context
    from matplotlib.figure import Figure

    fonts = ["DejaVu Sans", *sorted(CHINESE_FONTS.intersection(font_manager.get_font_names()))]
    numeric = all(map(_is_number, values))
    values = sorted(values, key=float) if numeric else values
    places = list(map(float, values)) if numeric else list(range(len(values)))
    with rc_context({"font.family": fonts, "text.parse_math": False}):
        figure = Figure((13, 0.6 + 2.7 * len(cases)), layout="constrained")
        legend = {}
        for case, row in zip(cases, figure.subplots(len(cases), len(MEASURES), squeeze=False), strict=True):
            for measure, axes in zip(MEASURES, row, strict=True):
                heights = {name: getattr(result.scores[measure], part) for name, result in case.results.items()}
                swept = [heights[value] for value in values]
                (legend["Crisiswire"],) = axes.plot(places, swept, "o-" if numeric else "o")
                for name, (colour, dashes) in LEVELS.items():
                    if name in heights:
                        legend[name] = axes.axhline(heights[name], color=colour, linestyle=dashes)
                axes.set_xticks(places, values, rotation=0 if numeric else 20)
                axes.set(title=case.name, xlabel=setting, ylabel=f"{measure} {'F' if part == 'f' else part}")
        figure.legend(legend.values(), legend, loc="outside upper center", ncols=len(legend), frameon=False)
        picture = BytesIO()
        figure.savefig(picture, format=file_format)
    return picture.getvalue()


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
