"""The outbox over hours and days, on a clock of its own."""

import random

import pytest

from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1 import summary_pb2
from crisiswire_server.alerts.destination import Failure
from crisiswire_server.alerts.outbox import KEPT_FOR, MOST_LISTED, Letter, Outbox
from crisiswire_server.clock import SECOND

INTERVAL = 30 * SECOND


def run(outbox, arrivals, takes, seconds):
    """Each arrival is a second, which is also its case's id. Gives the second and the cases of each delivery."""
    taken = []
    for second in range(seconds):
        now = second * SECOND
        outbox.add_calls([second] * (second in arrivals))
        while True:
            if outbox.sealing_time(INTERVAL) <= now:
                cases, outbox.calls = outbox.calls, []
                outbox.seal(Letter([], now, len(cases), cases), INTERVAL)
            if not (letter := outbox.next_letter(now)[0]):
                break
            if took := takes(second, letter.unlisted_cases):
                taken.append((second, letter.unlisted_cases))
            outbox.settle(letter.id, None if took else Failure("HTTP 500"), now)
    return taken


@pytest.mark.parametrize("seed", range(20))
def test_after_an_outage_every_call_arrives_in_order_and_soon(seed):
    chance = random.Random(seed)
    arrivals, down = (
        set(chance.sample(range(900), chance.choice([3, 30, 600]))),
        range(*sorted(chance.sample(range(900), 2))),
    )
    taken = run(Outbox(), arrivals, lambda second, _: second not in down, 1000)
    assert [case for _, cases in taken for case in cases] == sorted(arrivals)
    assert all(second <= max(cases[0], down.stop) + 90 for second, cases in taken)
    assert len(taken) <= 10 + 1000 // 30


def test_a_message_that_is_always_refused_holds_up_the_rest_only_briefly_and_is_given_up_in_the_end():
    outbox = Outbox()
    assert run(outbox, {0, 1, 500}, lambda _, cases: 0 not in cases, 600) == [(3, [1]), (500, [500])]
    [refused] = outbox.report().failing
    outbox.settle(refused.id, Failure("HTTP 400"), KEPT_FOR + SECOND)
    assert outbox.report() == pb.DeliveryReport(delivered_count=2, deliver_time={"seconds": 500}, abandoned_count=1)


def figure(earlier, value):
    kind = summary_pb2.CHANGE_KIND_CHANGED if earlier else summary_pb2.CHANGE_KIND_NEW
    change = {"kind": kind, "event_id": "e", "earlier_value": earlier, "figure": {"kind": 1, "value": value}}
    return pb.Alert(trigger=pb.TRIGGER_FIGURE, change=change)


@pytest.mark.parametrize(
    ("steps", "told"), [([(0, 5), (5, 9)], [(0, 9)]), ([(3, 5), (5, 9), (9, 12)], [(3, 12)]), ([(3, 50), (50, 3)], [])]
)
def test_a_figure_that_waits_is_replaced_by_its_later_change(steps, told):
    outbox = Outbox()
    for step in steps:
        outbox.add(figure(*step))
    assert [held.alert for held in outbox.others] == [figure(*step) for step in told]


def test_statuses_crowd_out_no_figure_and_are_still_counted():
    outbox = Outbox()
    for alert in figure(0, 5), *[pb.Alert(trigger=pb.TRIGGER_STATUS)] * 200:
        outbox.add(alert)
    assert (outbox.others[0].alert, len(outbox.others), outbox.waiting) == (figure(0, 5), MOST_LISTED, 201)
