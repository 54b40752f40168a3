"""Fictional posts for tests of alerts. They have no times, so they are fresh."""

from itertools import product

from crisiswire import Post
from serving import wait_until

STREETS = "Alder Beech Cedar Dover Essex Fulton Garden Harbor Irving Juniper Kent Laurel Maple Norton Orchard".split()


def post(id, text, **details):
    return Post(text, id, **{"author": f"by-{id}"} | details)


def calls(count, **details):
    """Each is another household's."""
    homes = list(product(range(101, 1000), STREETS))[:: len(STREETS) + 1][:count]
    text = "Family of 4 trapped on the roof at {} {} Street. Need rescue now, call 555-55{}"
    return [
        post(f"call-{n}", text.format(*home, f"{n // 100 % 10}-01{n % 100:02}"), **details)
        for n, home in enumerate(homes)
    ]


def delivery(client, stream, rule="desk"):
    return next(each.delivery for each in client.alert_rules(stream) if each.name == rule)


def failing(client, stream, rule="desk", attempts=1):
    return wait_until(lambda: [it for it in delivery(client, stream, rule).failing if it.attempt_count >= attempts], 60)


def first_ids(alerts):
    return [alert["call"]["postIds"][0] for alert in alerts]
