"""An event's name and the first sentences of its report, filled in from its facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from crisiswire_engine.facts.event import Event
from crisiswire_engine.labels import Standing
from crisiswire_engine.lang import ENGLISH, LANGUAGES, Language
from crisiswire_engine.report.briefing import Figure, Named, Query, Report
from crisiswire_engine.report.evidence import Evidence

MOST_PLACES = 3
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Narrator:
    language: Language
    evidence: Evidence

    @classmethod
    def of(cls, query: Query, evidence: Evidence) -> Narrator:
        code = query.language or max(evidence.lanes, key=lambda code: (evidence.lanes[code].posts, code), default="")
        return cls(LANGUAGES.get(code, ENGLISH), evidence)

    def name(self, event: Event, places: Sequence[Named]) -> str:
        what, where = self._what(event), self._chief(event, places)
        if event.storm or not where:
            return what
        return self.language.phrasing.name.format(what=what, place=self._place(where[0]))

    def opening(self, event: Event, report: Report) -> str:
        say = self.language.phrasing
        what, places = self._what(event), self._where(self._chief(event, report.places))
        began = say.began if places else say.began_nowhere
        counts = [self._count(figure, report.figures) for figure in report.figures if not figure.conflicting]
        down = sorted({status.facility for status in report.statuses if not status.state.up})
        disrupted = [say.facilities[kind.name] for kind in down if kind.name in say.facilities]
        # The figures hold for when they were last reported, which may be long before the latest post.
        reported = [doc.post.time for figure in report.figures for doc in figure.statement.docs]
        as_of = min(max(reported, default=report.as_of), report.as_of)
        sentences = [
            began.format(what=what, places=places, time=self._time(report.start)),
            (say.tolls if counts else say.no_tolls).format(time=self._time(as_of), counts=say.listed(counts)),
            say.disrupted.format(say.listed(disrupted)) if disrupted else "",
        ]
        return say.space.join(filter(None, sentences))

    def _what(self, event: Event) -> str:
        """A storm is called a typhoon or a hurricane as its first post calls it."""
        say = self.language.phrasing
        if not event.storm or event.hazard != "storm":
            return say.hazards[event.hazard]
        doc, (start, end) = self.evidence.archive.doc(event.storm.seq), event.storm.words
        found = self.language.words.storm.search(doc.cleaned, max(start - 20, 0))
        kind = doc.cleaned[found.start() : start].strip(' #“"「『') if found and found.start() < start else ""
        return say.storm.format(hazard=kind.title() or say.hazards["storm"], name=doc.cleaned[start:end])

    def _chief(self, event: Event, places: Sequence[Named]) -> list[Named]:
        """Less those that few posts name, and a storm's name that was taken for a place."""
        storm = self.evidence.words(event.storm.seq, event.storm.words).lower() if event.storm else ""
        counts = [naming.posts for naming in event.top_places(len(places))]
        often = [named for named, posts in zip(places, counts, strict=True) if 10 * posts >= counts[0]]
        often = [named for named in often if not any(_is_short_for(named, other) for other in often)]
        return [named for named in often if named.text.lower() != storm and (named.place or not often[0].place)]

    def _where(self, places: Sequence[Named]) -> str:
        """The smallest places and one that holds them all, or else the largest."""
        say = self.language.phrasing
        parts = [each for each in places if not any(_holds(each, other) for other in places)][:MOST_PLACES]
        whole = next((each for each in places if all(_holds(each, part) for part in parts)), None)
        if not whole:
            parts = [each for each in places if not any(_holds(other, each) for other in places)][:MOST_PLACES]
        listed = say.listed(list(dict.fromkeys(map(self._place, parts))))
        return say.within.format(parts=listed, whole=self._place(whole)) if whole else listed

    def _place(self, named: Named) -> str:
        return self.evidence.gazetteer.label(named.place.id, self.language.code) if named.place else named.text

    def _count(self, figure: Figure, figures: Sequence[Figure]) -> str:
        say = self.language.phrasing
        number = f"{figure.value:,}" if say.space else str(figure.value)
        text = say.counts[figure.kind.name].format(say.qualifiers.get(figure.qualifier, "{}").format(number))
        rivals = (other for other in figures if other.conflicting and other.kind == figure.kind)
        if any(2 * rival.statement.posts >= figure.statement.posts for rival in rivals):
            return say.disputed.format(text)
        if figure.standing == Standing.FEARED:
            return say.feared.format(text)
        return say.alone.format(text) if figure.alone and not figure.trusted else text

    def _time(self, time: int) -> str:
        return self.language.phrasing.time.format(EPOCH + timedelta(microseconds=time))


def _is_short_for(one: Named, other: Named) -> bool:
    """A bare name beside "North" of it means that or its pair, whatever the gazetteer has under it."""
    if not one.place or not other.place or other.place.inside(one.place):
        return False
    return other.place.name.endswith(f" {one.place.name}")


def _holds(whole: Named, part: Named) -> bool:
    return bool(whole.place and part.place and whole.place != part.place and part.place.inside(whole.place))
