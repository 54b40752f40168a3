"""A plan's sources, put together and run."""

from collections.abc import Callable, Mapping
from datetime import tzinfo
from pathlib import Path

from crisiswire import Client

from .collector import Collector
from .feed import Feed
from .jetstream import PUBLIC_JETSTREAM, Jetstream
from .ledger import open_ledger
from .mastodon import Timeline
from .plan import Plan
from .source import Items, Source
from .web import open_web


async def collect(
    client: Client,
    plan: Plan,
    say: Callable[[str], object],
    *,
    once: bool = False,
    zone: tzinfo | None = None,
    tokens: Mapping[str, str] | None = None,
) -> bool:
    """`tokens` are Mastodon's, by host. Returns, with `once`, whether every source could be read."""
    with open_ledger(Path(plan.state_dir), plan.stream) as ledger:
        async with open_web() as web:
            sources: list[Source] = [Feed(where, web, Items(zone)) for where in plan.feeds]
            sources += (Timeline(address, tokens or {}, web, Items(zone), ledger) for address in plan.mastodon)
            if plan.bluesky:
                address = PUBLIC_JETSTREAM if plan.bluesky is True else plan.bluesky
                sources.append(Jetstream(address, web, Items(zone), once))
            distinct = {source.key: source for source in sources}
            return await Collector(client, plan, ledger, say).run(list(distinct.values()), once)
