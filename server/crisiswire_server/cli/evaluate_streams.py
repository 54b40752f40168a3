"""The commands of `crisiswire evaluate` that play posts to the engine."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from crisiswire_engine.evaluation import systems
from crisiswire_engine.evaluation.clustering import report_clusters
from crisiswire_engine.evaluation.comparison import Case, Lines, compare
from crisiswire_engine.evaluation.comparison import summaries as summaries_of
from crisiswire_engine.evaluation.systems import Sweep, Systems
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.reader import Classifier
from crisiswire_engine.report.briefing import DEFAULT_BUDGET
from crisiswire_engine.settings import PRESETS, resolve
from crisiswire_server.cli import evaluate_options as options
from crisiswire_server.cli import evaluate_tables as tables
from crisiswire_server.cli.evaluate_inputs import FeedReader, read_lines
from crisiswire_server.cli.evaluate_plots import FORMATS, plot_sweep
from crisiswire_server.cli.query_options import settings_option
from crisiswire_server.cli.terminal import plain


@click.command()
@click.option("--baselines", is_flag=True, help="Add DCBRTS's 30 baselines, or TASA's comparison methods.")
@click.option("--ablations", is_flag=True, help="Add DCBRTS's Table 16, or TASA without each of its steps.")
@click.option(
    "--paper-model",
    type=options.FILE,
    help="A classifier from `train --preset paper`, for `paper`, its baselines and its ablations.",
)
@options.preset_option
@settings_option
@options.reporting
@options.posts_options
@options.scoring_options
def summaries(baselines: bool, ablations: bool, preset: str | None, settings: dict[str, str], **scoring: Any) -> None:
    """Score both presets against people's summaries, beside COWTS and random posts.

    Each of FILES is an event. The references of flood.csv are flood.gold*.txt beside it, and those of its first 2,000
    posts are flood.at2000.gold*.txt. --set adds a row for your own settings.
    """
    name = ", ".join([preset or "default", *map("=".join, settings.items())])
    always = PRESETS | {name: resolve(preset or "default", settings)}

    def systems_for(language: str) -> Systems:
        added = systems.baselines(language) if baselines else {}
        return always | added | (systems.ablations(language) if ablations else {})

    _compare_and_print(systems_for, "system", **scoring)


@click.command()
@options.vary_option(required=True)
@options.preset_option
@settings_option
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw it, in a .png, .svg or .pdf file.")
@options.reporting
@options.posts_options
@options.scoring_options
def sweep(vary: str, preset: str | None, settings: dict[str, str], plot: Path | None, **scoring: Any) -> None:
    """Score each value of one setting. FILES and their references are as for `summaries`."""
    swept = Sweep.parse(vary, preset, settings)
    if plot and plot.suffix[1:].lower() not in FORMATS:
        raise click.UsageError(f"the name of the plot must end in .{', .'.join(FORMATS)}")
    if plot and not (plot.parent.is_dir() and os.access(plot.parent, os.W_OK)):
        raise ValueError(f"cannot write {plot}: its folder is missing or read-only")
    cases = _compare_and_print(lambda language: _applied(swept, language), swept.setting, **scoring)
    if plot:
        plot.write_bytes(plot_sweep(cases, swept.setting, list(swept.systems), scoring["part"], plot.suffix[1:]))


@click.command()
@options.breakpoints_option
@options.preset_option
@settings_option
@options.budget_options
@options.reporting
@options.posts_options
def breakpoints(
    files: Sequence[Path],
    reader: FeedReader,
    counts: Sequence[int],
    preset: str | None,
    settings: dict[str, str],
    budget: Budget | None,
    style: str,
) -> None:
    """Print the summary as it stood at points in a stream. This needs no references."""
    chosen, found = resolve(preset or "default", settings), list[tuple[str, int, Lines]]()
    for feed in [reader.feed(file, counts) for file in files]:
        budgets = dict.fromkeys(sorted(counts) or [len(feed.posts)], budget or DEFAULT_BUDGET)
        found += zip(map(feed.name_at, budgets), budgets, summaries_of(feed, chosen, budgets), strict=True)
    if style == "json":
        tables.print_json([{"name": name, "posts": count, "lines": lines} for name, count, lines in found])
    else:
        click.echo("\n\n".join(tables.summary_text(name, lines, style) for name, _, lines in found))


@click.command()
@options.breakpoints_option
@options.vary_option(required=False)
@options.preset_option
@settings_option
@options.reporting
@options.posts_options
def clusters(
    files: Sequence[Path],
    reader: FeedReader,
    counts: Sequence[int],
    vary: str | None,
    preset: str | None,
    settings: dict[str, str],
    style: str,
) -> None:
    """Measure the clusters of English posts: compactness, joins and merges."""
    if vary:
        swept = Sweep.parse(vary, preset, settings)
        column, compared = swept.setting, _applied(swept, ENGLISH.code)
    else:
        column, compared = "preset", {name: resolve(name, settings) for name in ([preset] if preset else PRESETS)}
    records = []
    for feed in [reader.feed(file, counts) for file in files]:
        for name, chosen in tqdm(compared.items(), "clustering", leave=False, disable=None):
            reports = report_clusters(feed, chosen, sorted(set(counts)) or [len(feed.posts)])
            records += [{column: name} | asdict(report) for report in reports]
    tables.print_records(records, style)


def _applied(swept: Sweep, language: str) -> Systems:
    if not swept.setting.startswith(method := systems.method_of(language)):
        raise ValueError(f"{swept.setting} has no effect on these posts, whose settings begin with {method}")
    return swept.systems


def _compare_and_print(
    systems_for: Callable[[str], Systems],
    first_column: str,
    references: Mapping[Path, Sequence[tuple[int, Path]]],
    reader: FeedReader,
    budget: Budget | None,
    seed: int,
    part: str,
    show: bool,
    style: str,
    paper_model: Path | None = None,
) -> list[Case]:
    """A table for each language, since their systems differ. Every file is read before the slow part starts."""
    models = published = reader.models
    if paper_model:
        classifier = Classifier.from_file(paper_model)
        published = replace(models, classifiers={**models.classifiers, classifier.language.code: classifier})
    work = []
    for file, named in references.items():
        written = [(count, read_lines(path, reader.options.encoding)) for count, path in named]
        feed, by_count = reader.feed(file, [count for count, _ in named]), defaultdict(list)
        for count, lines in written:
            by_count[count or len(feed.posts)].append(lines)
        rows = systems_for(feed.main_language()).items()
        work.append((feed, by_count, [(*row, models if row[0].startswith("default") else published) for row in rows]))
    by_language: dict[str, list[Case]] = defaultdict(list)
    for feed, by_count, compared in work:
        shown = tqdm(compared, plain(feed.name), leave=False, disable=None)
        by_language[feed.main_language()] += compare(feed, by_count, shown, budget, seed)
    if style == "json":
        tables.print_json({language: tables.comparison_json(cases) for language, cases in by_language.items()})
    else:
        texts = (
            tables.comparison_text(cases, first_column, part, style, with_lines=show) for cases in by_language.values()
        )
        click.echo("\n\n".join(texts))
    return [case for cases in by_language.values() for case in cases]
