"""What a responder asks of a stream: how many are hurt, who needs help, and what people have ruled on."""

from crisiswire_engine.briefing.call_cues import NeedKind
from crisiswire_engine.briefing.contacts import mask_phones
from crisiswire_engine.briefing.figures import Figure, FigureReport, FigureStep, FigureTracker
from crisiswire_engine.briefing.marks import Mark, Marks
from crisiswire_engine.briefing.needs import Need, NeedReport, NeedTracker
from crisiswire_engine.briefing.toll_cues import FigureKind

__all__ = [
    "Figure",
    "FigureKind",
    "FigureReport",
    "FigureStep",
    "FigureTracker",
    "Mark",
    "Marks",
    "Need",
    "NeedKind",
    "NeedReport",
    "NeedTracker",
    "mask_phones",
]
