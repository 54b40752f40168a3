"""Measures one server on each store, and then a cluster, all on this machine. `scripts/measure-cluster` runs it."""

import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import click
import psutil
import psycopg
from clustering import Cluster

from crisiswire import Client, Post
from crisiswire_server.files import FilePost, read_posts
from postgres import Postgres
from serving import ServerProcess

ROUNDS = 3
SINGLE_POSTS = 200
NO_FIGURE = "-"


def family(process):
    root = psutil.Process(process.pid)
    return [root, *root.children(recursive=True)]


def cpu_seconds(processes):
    return sum(sum(each.cpu_times()[:4]) for root in processes for each in family(root))


def milliseconds(work):
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def measure(address, posts, parts):
    """`parts` names groups of processes, each of which stands for its descendants too."""
    with Client(address) as client:
        client.ingest("warm-up", posts[:2000])
        client.summary("warm-up")
        before = {name: cpu_seconds(processes) for name, processes in parts.items()}
        times = [milliseconds(lambda n=n: client.ingest(f"round-{n}", posts)) for n in range(ROUNDS)]
        cpu = {name: (cpu_seconds(parts[name]) - before[name]) * 1e6 / ROUNDS / len(posts) for name in parts}
        acknowledgements, summaries = [], []
        for number, post in enumerate(posts[:SINGLE_POSTS]):
            fresh = [Post(id=f"single-{number}", text=post.text)]
            acknowledgements.append(milliseconds(lambda fresh=fresh: client.ingest("round-0", fresh)))
            if number % 10 == 0:
                summaries.append(milliseconds(lambda: client.summary("round-0")))
    ours = [each for name, roots in parts.items() if name != "PostgreSQL" for root in roots for each in family(root)]
    return {
        "one stream, posts/s": f"{1000 * len(posts) / statistics.median(times):,.0f}",
        "CPU for a post, µs": f"{sum(cpu.values()):.1f}",
        **{f"of which {name}": f"{spent:.1f}" for name, spent in cpu.items()},
        "one post acknowledged, median ms": f"{statistics.median(acknowledgements):.1f}",
        "a fresh summary, median ms": f"{statistics.median(summaries):.0f}",
        "memory without PostgreSQL's (PSS), MB": f"{sum(each.memory_full_info().pss for each in ours) / 1e6:,.0f}",
    }


def bytes_for_a_post(url):
    with psycopg.connect(url) as connection:
        sql = "SELECT pg_total_relation_size('crisiswire.records') / sum(posts) FROM crisiswire.logs"
        return connection.execute(sql).fetchone()[0]


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option("--posts", "count", default=100_000, show_default=True, help="The file is repeated, with new ids.")
def main(file, count):
    texts = [each.text for each in read_posts(file) if isinstance(each, FilePost)]
    posts = [Post(id=str(number), text=text) for number, text in enumerate(islice(cycle(texts), count))]
    columns = {}
    with tempfile.TemporaryDirectory() as scratch, Postgres() as postgres:
        database = {"PostgreSQL": [postgres.process]}
        with ServerProcess(Path(scratch) / "data") as server:
            columns["one server, SQLite"] = measure(server.address, posts, {"`serve`": [server.process]})
        with ServerProcess(Path(scratch) / "unused", "--database-url", postgres.new_database()) as server:
            columns["one server, PostgreSQL"] = measure(server.address, posts, {"`serve`": [server.process]} | database)
        with Cluster(postgres.new_database()) as cluster:
            parts = {
                "`serve`": [front_end.process for front_end in cluster.front_ends],
                "owners and Ray": [cluster.head.process, cluster.worker.process],
            }
            columns["cluster"] = measure(cluster.addresses[0], posts, parts | database)
            stored = bytes_for_a_post(cluster.url)
    print("| |", " | ".join(columns), "|\n|", "--- | " * len(columns) + "--- |")
    for row in columns["cluster"]:
        print("|", row, "|", " | ".join(column.get(row, NO_FIGURE) for column in columns.values()), "|")
    print(f"\n{len(texts):,} texts, repeated to {count:,} posts. PostgreSQL holds {stored:.0f} bytes for a post.")


if __name__ == "__main__":
    main()
