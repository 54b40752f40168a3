"""A Mastodon server's hashtag or public timeline. It is polled: unlike the streaming API, that can resume."""

import re
from collections.abc import AsyncGenerator, Mapping
from itertools import batched
from typing import Any

from crisiswire_server.files import mastodon
from crisiswire_server.files.json_values import parse_values
from crisiswire_server.files.records import NoPost

from .ledger import Ledger
from .source import Batch, Items, Position, SourceError
from .web import Answer, Web, address_of, public_name

# The API's own limits.
_PAGE, _STATUSES_AT_ONCE = 40, 20
_CHECKED_IN_A_POLL = 100
_TIMELINES = {"": {}, "/public": {}, "/public/local": {"local": "true"}, "/public/remote": {"remote": "true"}}


class Timeline:
    def __init__(self, address: str, tokens: Mapping[str, str], web: Web, items: Items, ledger: Ledger) -> None:
        self._web, self._items, self._ledger = web, items, ledger
        url = address_of(address if "://" in address else f"https://{address}", "https", "http")
        self._api = url.origin() / "api/v1"
        path = url.path.rstrip("/")
        if tag := re.fullmatch(r"/tags/(\w+)", path):
            self._url = self._api / "timelines/tag" / tag[1]
        elif path in _TIMELINES and not url.fragment:
            self._url = (self._api / "timelines/public").with_query(_TIMELINES[path])
        else:
            raise ValueError(f"{public_name(url)!r} is not a timeline such as HOST/tags/flood or HOST/public/local")
        token = tokens.get(url.host_port_subcomponent or "")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._has_bulk_lookup = True
        self.key, self.name, self.needs_keywords = str(self._url), public_name(url), not tag

    async def read(self, position: Position) -> AsyncGenerator[Batch]:
        due = self._ledger.to_check(self.key, _CHECKED_IN_A_POLL)
        # A page that is short may only have been filtered, so it takes an empty one to end.
        while True:
            query = {"limit": _PAGE} | ({"min_id": position["newest"]} if position else {})
            answer = await self._web.get(self._url.update_query(query), self._headers, 401, 422)
            if answer.status != 200:
                raise SourceError("it needs a valid token for this timeline, in CRISISWIRE_MASTODON_TOKENS")
            statuses = sorted(_statuses(answer), key=lambda status: _order(status["id"]))
            before = position.get("newest", "0")
            position = {"newest": max([before, *(status["id"] for status in statuses)], key=_order)}
            batch = Batch(position)
            for status in statuses:
                self._add(status, batch)
            yield batch
            if position["newest"] == before:
                break
        async for batch in self._check(due, position):
            yield batch

    async def _check(self, keys: dict[str, str], position: Position) -> AsyncGenerator[Batch]:
        """A timeline does not tell of deletions and edits, so stored posts are looked up again."""
        for handles in batched(keys, _STATUSES_AT_ONCE, strict=False):
            batch, found = Batch(position), await self._look_up(handles)
            for handle in handles:
                status = found.get(handle) or await self._look_up_one(handle)
                if status is None or mastodon.is_private(status):
                    batch.deleted_keys.append(keys[handle])
                else:
                    self._add(status, batch)
            yield batch
            self._ledger.checked(keys[handle] for handle in handles)
            if not self._has_bulk_lookup:
                return

    async def _look_up(self, handles: tuple[str, ...]) -> dict[str, dict[str, Any]]:
        if self._has_bulk_lookup:
            url = (self._api / "statuses").with_query([("id[]", handle) for handle in handles])
            answer = await self._web.get(url, self._headers, 400, 404, 405)
            if answer.status == 200:
                return {status["id"]: status for status in _statuses(answer)}
            # It came with Mastodon 4.3.
            self._has_bulk_lookup = False
        return {}

    async def _look_up_one(self, handle: str) -> dict[str, Any] | None:
        """Erasing is for good, so it takes the API's own word that the status is gone, and not a proxy's."""
        answer = await self._web.get(self._api / "statuses" / handle, self._headers, 404, 410)
        value = _json(answer)
        if answer.status == 200 and _is_status(value):
            return dict(value)
        if answer.status != 200 and isinstance(value, dict) and "error" in value:
            return None
        raise SourceError("what it gives is not a status")

    def _add(self, status: dict[str, Any], batch: Batch) -> None:
        post = mastodon.status(status)
        if isinstance(post, NoPost):
            batch.skipped += 1
            return
        # Each server numbers statuses by itself, and leaves its own name off its own accounts.
        author = str(post.get("author", ""))
        post |= {
            "id": status.get("uri") or f"{self._api}/statuses/{status['id']}",
            "author": author if "@" in author or not author else f"{author}@{self._api.host}",
            "time": status.get("created_at"),
            "updated": status.get("edited_at"),
        }
        batch.items.append(self._items.item(post, batch, status["id"]))


def _order(status_id: str) -> tuple[int, str]:
    """As the API's guidelines say to sort ids."""
    return len(status_id), status_id


def _json(answer: Answer) -> Any:
    return next((value for _, value in parse_values([(0, answer.body.decode(errors="replace"))])), None)


def _is_status(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("id"), str) and value["id"].isalnum()


def _statuses(answer: Answer) -> list[dict[str, Any]]:
    if not isinstance(value := _json(answer), list):
        raise SourceError("what it gives is not a list of statuses")
    return list(filter(_is_status, value))
