"""The results of `crisiswire evaluate` as tables, or as JSON."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from crisiswire_engine.evaluation.comparison import Case, Result, overall
from crisiswire_engine.evaluation.rouge import MEASURES
from crisiswire_server.cli.terminal import plain

Cell = str | int | float | None
STYLES = ("text", "markdown", "json")


def shown(text: str, style: str) -> str:
    """Users' text stays text, on a terminal and in Markdown."""
    return re.sub(r"([\\`*_\[\]<>|&~#$])", r"\\\1", plain(text)) if style == "markdown" else plain(text)


def table(headers: Sequence[str], rows: Sequence[Sequence[Cell]], style: str) -> str:
    from tabulate import tabulate

    def cell(value: Cell) -> str:
        if isinstance(value, str):
            return shown(value, style)
        return "-" if value is None else format(value, ".3f" if isinstance(value, float) else ",")

    return tabulate(
        [list(map(cell, row)) for row in rows],
        list(map(cell, headers)),
        "pipe" if style == "markdown" else "simple",
        disable_numparse=True,
        colalign=["left" if isinstance(value, str) else "right" for value in rows[0]],
    )


def print_json(results: object) -> None:
    click.echo(json.dumps(results, indent=2))


def print_records(records: Sequence[dict[str, Any]], style: str) -> None:
    if style == "json":
        print_json(records)
        return
    headers = [name.replace("_", " ").replace("f1", "F1").replace("auc", "AUC") for name in records[0]]
    click.echo(table(headers, [list(record.values()) for record in records], style))


def summary_text(title: str, lines: Sequence[str], style: str) -> str:
    return "\n".join([shown(title, style), "", *(f"- {shown(line, style)}" for line in lines)])


def comparison_text(cases: Sequence[Case], first_column: str, part: str, style: str, *, with_lines: bool) -> str:
    """The mean of each ROUGE, and then each case's ROUGE-2. `part` is a field of `Score`."""
    apart = cases if len(cases) > 1 else []
    rows: list[list[Cell]] = [
        [
            name,
            *(getattr(result.scores[measure], part) for measure in MEASURES),
            round(result.words),
            *(getattr(case.results[name].scores["ROUGE-2"], part) for case in apart),
        ]
        for name, result in overall(cases).items()
    ]
    headers = [first_column, *MEASURES, "words", *(f"ROUGE-2, {case.name}" for case in apart)]
    caption = f"{'F' if part == 'f' else part.capitalize()} on {'; '.join(map(_described, cases))}."
    summaries = [
        summary_text(f"{case.name}: {name}", result.lines, style)
        for case in cases
        for name, result in case.results.items()
        if with_lines and result.lines
    ]
    return "\n\n".join([*summaries, shown(caption, style), table(headers, rows, style)])


def comparison_json(cases: Sequence[Case]) -> dict[str, Any]:
    return {
        "mean": {name: _result_json(result) for name, result in overall(cases).items()},
        "cases": [
            asdict(case)
            | {"results": {name: _result_json(each) | {"lines": each.lines} for name, each in case.results.items()}}
            for case in cases
        ],
    }


def _result_json(result: Result) -> dict[str, Any]:
    return {measure: score._asdict() for measure, score in result.scores.items()} | {"words": result.words}


def _described(case: Case) -> str:
    limits = " and ".join(f"{most:,} {unit}" for unit, most in asdict(case.budget).items() if most)
    return f"{case.name} ({case.posts:,} posts, {case.references} human, up to {limits})"
