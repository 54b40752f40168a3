"""`crisiswire evaluate briefings`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import click
from tqdm import tqdm

from crisiswire_engine.evaluation.briefings import Judgement, Labelled, Worth, judge, judge_mixed
from crisiswire_engine.settings import resolve
from crisiswire_server.cli import evaluate_options as options
from crisiswire_server.cli import evaluate_tables as tables
from crisiswire_server.cli.evaluate_inputs import FeedReader, event_name
from crisiswire_server.cli.evaluate_references import read_labelled
from crisiswire_server.cli.query_options import settings_option

VERDICTS = {
    "figures": ("right", "wrong", "absent"),
    "calls": ("found", "false", "missed"),
    "lines": ("useful", "stale", "repeated", "noise"),
    "mixed": ("right", "wrong", "absent"),
}
"""The first of each is the good one."""
TITLES = {"mixed": "death toll, with events mixed"}
ALL = "all events"

type Record = dict[str, Any]


@click.command()
@click.option("--reference", type=options.FILE, help="The reference, if there is one file of posts.")
@click.option("--show", is_flag=True, help="List each fault too.")
@options.preset_option
@settings_option
@options.reporting
@options.posts_options
def briefings(
    files: Sequence[Path],
    reader: FeedReader,
    reference: Path | None,
    show: bool,
    preset: str | None,
    settings: dict[str, str],
    style: str,
) -> None:
    """Score figures, calls and lines against your references.

    Each of FILES is an event. The reference of flood.csv is flood.json beside it.
    """
    if reference and len(files) > 1:
        raise click.UsageError("a reference that is named is for one file; for several, put one beside each")
    if twice := [name for name, count in Counter(map(event_name, files)).items() if count > 1]:
        raise click.UsageError(f"two of the files are named {twice[0]}: give the posts alone, and each event once")
    chosen = resolve(preset or "default", settings)
    events = [read_labelled(file, reference, reader) for file in files]
    by_language: dict[str, list[Labelled]] = defaultdict(list)
    for event in events:
        by_language[event.feed.main_language()].append(event)
    found = [each for event in tqdm(events, "scoring", leave=False, disable=None) for each in judge(event, chosen)]
    found += [each for alike in by_language.values() for each in judge_mixed(alike, chosen)]
    results = {part: rows for part in VERDICTS if (rows := _rows(part, by_language, found))}
    judged = [each for each in found if isinstance(each, Judgement)]
    faults = [each._asdict() for each in judged if show and each.verdict != VERDICTS[each.part][0]]
    if style == "json":
        tables.print_json(results | ({"faults": faults} if show else {}))
        return
    parts = [tables.table(list(faults[0]), [list(each.values()) for each in faults], style)] if faults else []
    for part, rows in results.items():
        headers = [TITLES.get(part, part), *list(rows[0])[1:]]
        parts.append(tables.table(headers, [list(row.values()) for row in rows], style))
    click.echo("\n\n".join(parts))


def _rows(part: str, by_language: dict[str, list[Labelled]], found: Sequence[Judgement | Worth]) -> list[Record]:
    """Each event, then each language, then all. Calls weigh each language alike, and lines each event."""
    judged = [each for each in found if isinstance(each, Judgement) and each.part == part]
    worths = [each for each in found if isinstance(each, Worth)]

    def row(name: str, events: Sequence[str]) -> Record:
        tally = Counter(each.verdict for each in judged if each.event in events)
        good = tally[VERDICTS[part][0]]
        if part == "lines":
            score = _mean([_mean([each.share for each in worths if each.event == event]) for event in events])
        elif part == "calls":
            score = 2 * good / (good + tally.total()) if tally else None
        else:
            score = good / tally.total() if tally else None
        return {"event": name, "score": score} | {verdict: tally[verdict] for verdict in VERDICTS[part]}

    def has_part(event: Labelled) -> bool:
        given = {
            "figures": event.reference.figures,
            "calls": event.reference.calls is not None,
            "lines": event.reference.facts,
            "mixed": any(each.event == event.feed.name for each in judged),
        }
        return bool(given[part])

    named = {code: [each.feed.name for each in events if has_part(each)] for code, events in by_language.items()}
    everything = [name for names in named.values() for name in names]
    rows = [row(name, [name]) for name in everything]
    if len(rows) < 2:
        return rows
    languages = [row(f"all in {code}", names) for code, names in named.items() if names]
    total = row(ALL, everything)
    if part == "calls":
        total["score"] = _mean([each["score"] for each in languages])
    return [*rows, *(languages if len(languages) > 1 else []), total]


def _mean(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None
