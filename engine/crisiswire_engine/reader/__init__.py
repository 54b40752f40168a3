"""Labels and embeds posts with a trained network, and with no machine-learning framework."""

from crisiswire_engine.reader.classifier import Classifier
from crisiswire_engine.reader.fragments import factual_part

__all__ = ["Classifier", "factual_part"]
