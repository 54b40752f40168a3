"""Sources of the semantic view."""

import threading
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from crisiswire_engine.kernel import Floats
from crisiswire_engine.text.tokens import Tokens


class Encoder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, tokens: Tokens) -> Floats:
        """A unit vector for each post."""


class UniversalSentenceEncoder:
    """A model with the signature of Google's Universal Sentence Encoder: strings in, a matrix out."""

    def __init__(self, name: str, model: Callable[[list[str]], Any]) -> None:
        self.name = name
        self._model = model
        self._lock = threading.Lock()
        self._width = len(model(["text"])[0])

    @classmethod
    def from_handle(cls, handle_or_folder: str) -> UniversalSentenceEncoder:
        import tensorflow_hub

        # hub.KerasLayer does not work under Keras 3, and a plain load needs no Keras.
        return cls(handle_or_folder, tensorflow_hub.load(handle_or_folder))

    def embed(self, tokens: Tokens) -> Floats:
        vectors = np.zeros((len(tokens), self._width), np.float32)
        with self._lock:
            # One post a call, since TensorFlow's sums depend on the size of the batch.
            for post in range(len(tokens)):
                vectors[post] = np.asarray(self._model([tokens.cleaned_text(post)]))[0]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors
