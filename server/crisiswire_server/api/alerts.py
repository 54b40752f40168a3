"""AlertService."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any

from crisiswire.v1 import alert_pb2 as pb
from crisiswire_server import clock
from crisiswire_server.alerts.book import Route, routes_in
from crisiswire_server.alerts.destination import Destination
from crisiswire_server.alerts.dispatcher import Dispatcher
from crisiswire_server.alerts.outbox import Held, Letter
from crisiswire_server.alerts.rounds import Parcel
from crisiswire_server.alerts.rules import check_rule, check_rule_name
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.turns import Turns
from crisiswire_server.api.validation import check_name
from crisiswire_server.errors import not_found
from crisiswire_server.owner.host import Host
from crisiswire_server.security.access import Caller, Scope
from crisiswire_server.storage.store import Store

type Handler = Callable[[Caller, Any], Awaitable[Any]]


class AlertService:
    def __init__(self, store: Store, owners: Owners, turns: Turns, dispatcher: Dispatcher) -> None:
        self._store, self._owners, self._turns, self._dispatcher = store, owners, turns, dispatcher

    async def set_rule(self, caller: Caller, request: pb.SetAlertRuleRequest) -> pb.SetAlertRuleResponse:
        _check(caller, request.stream)
        check_rule(request.rule)
        address, secret = request.destination.strip(), request.secret
        to = await asyncio.to_thread(Destination.from_request, address, secret) if address else None
        async with self._turns.state(request.stream):
            rule = await self._owners.call(request.stream, Host.set_alert_rule, request, to)
        if to:
            await self._dispatcher.courier.prepare(to)
        self._dispatcher.errand(request.stream).woken.set()
        return pb.SetAlertRuleResponse(rule=rule, secret=to.secret if to and not secret.strip() else "")

    async def list_rules(self, caller: Caller, request: pb.ListAlertRulesRequest) -> pb.ListAlertRulesResponse:
        _check(caller, request.stream)
        response = pb.ListAlertRulesResponse()
        for route in (await asyncio.to_thread(self._routes, request.stream)).values():
            response.rules.append(route.rule)
            response.rules[-1].delivery.CopyFrom(route.outbox.report())
        return response

    async def delete_rule(self, caller: Caller, request: pb.DeleteAlertRuleRequest) -> pb.DeleteAlertRuleResponse:
        _check(caller, request.stream)
        check_rule_name(request.name)
        async with self._turns.state(request.stream):
            await self._owners.call(request.stream, Host.delete_alert_rule, request.stream, request.name)
        await self._owners.call(request.stream, Host.scrub, request.stream)
        return pb.DeleteAlertRuleResponse()

    async def test_rule(self, caller: Caller, request: pb.TestAlertRuleRequest) -> pb.TestAlertRuleResponse:
        _check(caller, request.stream)
        check_rule_name(request.name)
        if not (route := (await asyncio.to_thread(self._routes, request.stream)).get(request.name)):
            raise not_found("rule", request.name)
        message = Letter([Held.of(pb.Alert())], clock.now()).message(request.stream, request.name)
        failure = await self._dispatcher.courier.send(Parcel(message, route.rule, route.destination))
        return pb.TestAlertRuleResponse(error=failure.error if failure else "")

    def noticing(self, handle: Handler) -> Handler:
        """For another service's method that changes a stream."""

        async def handle_and_notice(caller: Caller, request: Any) -> Any:
            response = await handle(caller, request)
            self._dispatcher.notice(request.stream)
            return response

        return handle_and_notice

    def _routes(self, stream: str) -> dict[str, Route]:
        with closing(self._store.log(self._store.get(stream))) as log, log.view() as view:
            return routes_in(view)


def _check(caller: Caller, stream: str) -> None:
    check_name(stream)
    caller.require(Scope.ADMIN, stream)
