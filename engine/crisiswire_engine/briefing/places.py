"""Where a post says that help is needed."""

from crisiswire_engine.briefing.memo import per_source
from crisiswire_engine.briefing.vocabularies import VOCABULARIES
from crisiswire_engine.sources import Source


@per_source
def place_span(source: Source) -> slice:
    """In `source.cleaned`. Empty where it names none."""
    spans = VOCABULARIES[source.language.code].places(source.cleaned, source.folded)
    return slice(*spans[0]) if spans else slice(0, 0)


def place_of(source: Source) -> str:
    return " ".join(source.cleaned[place_span(source)].split())
