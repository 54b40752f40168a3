"""How a classifier is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    folds: int = 4
    """Events are left out in this many groups, to calibrate and report. With as many as events, one at a time."""
    epochs: int = 8
    gamma: float = 0.0
    """That of focal loss. At 0 it is cross-entropy, which does better on events left out."""
    validation: float = 0.0
    """The share of posts set aside to stop training early."""
    vote: bool = False
    """Learn only from the fragments whose label a lexical SVM agrees with."""
    extras: bool = True
    """Also learn from the bundled model-labelled posts, and from facts joined to sentiments."""
    seed: int = 0


DEFAULT = Settings()
PAPER = Settings(epochs=20, gamma=2.0, validation=0.3, vote=True, extras=False)
"""DCBRTS's sections III-B and V: focal loss, the majority vote, a 7:3 split, and 20 epochs with early stopping."""
