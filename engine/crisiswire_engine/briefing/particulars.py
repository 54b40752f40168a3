"""Where a post says that help is needed, and whom to ring."""

from crisiswire_engine.briefing.contacts import find_phones
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.memo import per_source
from crisiswire_engine.sources import Source


@per_source
def place_span(source: Source) -> slice:
    """In `source.cleaned`. Empty where it names none."""
    spans = VOCABULARIES[source.language.code].places(source.cleaned, source.folded)
    return slice(*spans[0]) if spans else slice(0, 0)


def place_of(source: Source) -> str:
    return " ".join(source.cleaned[place_span(source)].split())


@per_source
def contacts_of(source: Source) -> tuple[str, ...]:
    """A number that the platform cut short would ring a stranger."""
    phones = find_phones(source.cleaned)
    if phones and source.cut_off and source.cleaned.rstrip(" .…").endswith(phones[-1]):
        phones.pop()
    return tuple(phones)
