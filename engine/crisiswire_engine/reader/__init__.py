"""Labels, studies and embeds posts with trained networks, and with no machine-learning framework."""

from crisiswire_engine.reader.classifier import Classifier
from crisiswire_engine.reader.fragments import factual_part
from crisiswire_engine.reader.reader import Reader

__all__ = ["Classifier", "Reader", "factual_part"]
