"""The words that vary between spellings of one address. For folded text."""

SHORT_FORMS = {
    short: whole
    for whole, *shorts in map(
        str.split,
        """street st str, road rd, avenue ave av, drive dr, lane ln, court ct, boulevard blvd, place pl, circle cir,
        highway hwy, parkway pkwy, terrace ter, trail trl, square sq, route rte""".split(","),
    )
    for short in shorts
}
FILLERS = frozenset("the and near apt apartment unit flat suite floor house north south east west".split())
LETTERED_DOOR = r"\b(?:apt|apartment|unit|flat|block)\.? [a-z]\b"
NOT_A_DOOR = r"\b(?:route|rte|highway|hwy|interstate|fm|[ia]|ward|sector|zone|phase)[ -]?[0-9]+|[0-9]+(?:st|nd|rd|th)\b"
