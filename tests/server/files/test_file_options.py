"""The command-line flags."""

from datetime import datetime, timedelta

import click
import pytest

from crisiswire_server.cli.file_options import file_options
from crisiswire_server.files import ReadOptions


@click.command()
@file_options
@click.argument("path")
def command(path, read_options):
    return read_options


def options(*flags):
    return command.main(["a.csv", *flags], standalone_mode=False)


def test_no_flags_give_the_defaults():
    assert options() == ReadOptions()


def test_flags_become_one_argument():
    flags = "--text-column a.b --month-first --relative-to 2024-03-05T14:30 --encoding gbk --file-type csv --sheet S"
    assert options(*flags.split()) == ReadOptions(
        text_column="a.b",
        date_order="month",
        relative_to=datetime(2024, 3, 5, 14, 30),
        encoding="gbk",
        file_type="csv",
        sheet="S",
    )


@pytest.mark.parametrize(("zone", "hours"), [("utc", 0), ("Asia/Shanghai", 8), ("GMT+8", 8), ("-03:30", -3.5)])
def test_time_zones(zone, hours):
    assert options("--timezone", zone).timezone.utcoffset(datetime(2024, 3, 5)) == timedelta(hours=hours)


@pytest.mark.parametrize(
    "flags", [("--timezone", "CST"), ("--timezone", "Mars/Base"), ("--relative-to", "soon"), ("--encoding", "hex")]
)
def test_a_bad_value_is_refused_with_examples(flags):
    with pytest.raises(click.BadParameter, match="such as"):
        options(*flags)
