"""Fictional calls that any fair reader takes for calls."""

from datetime import UTC, datetime, timedelta

from crisiswire import Post

START = datetime(2025, 3, 10, 6, tzinfo=UTC)
ELM = "Family of 4 trapped on the roof at 12 Elm Street, Houston. Need rescue now, call 555-555-0142"
ELM_AGAIN = "Please send a boat to 12 Elm Street, Houston, my cousins need rescue, the water is rising. 555-555-0142"
BIRCH = "Elderly woman trapped at 40 Birch Road needs rescue, please help, call 555-555-0987"
INSULIN = "Diabetic man needs insulin urgently at 7 Quarry Drive, please help, call 555-555-0365"
MISSED = "The kettle is on at the old mill"


def post(id, text, hours=0, **details):
    return Post(text, id, START + timedelta(hours=hours), **{"author": f"by-{id}"} | details)


POSTS = [
    post("elm", ELM),
    post("birch", BIRCH, 1, point=(51.5, -3.25)),
    post("insulin", INSULIN, 2),
    post("elm-again", ELM_AGAIN, 3),
    post("missed", MISSED, 4),
]
ELM_ID, BIRCH_ID, INSULIN_ID, MISSED_ID = 1, 2, 3, 5
