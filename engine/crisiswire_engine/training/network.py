"""The convolutional network in Keras: its shape, its focal loss, and its export as plain arrays."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops
from tqdm import tqdm

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.rows import FIRST_WORD, PADDING, UNKNOWN_WORD, WINDOW, read_rows
from crisiswire_engine.reader.weights import CATEGORIES, OUTPUTS, SITUATIONAL, URGENCY, WIDTHS, Weights, quantize
from crisiswire_engine.sketches.hashing import index_table
from crisiswire_engine.text.tokens import Tokens
from crisiswire_engine.training.batches import batches_by_length
from crisiswire_engine.training.lexicon import Lexicon
from crisiswire_engine.training.settings import Settings

DEPTH, FILTERS, UNITS = 64, 32, 64
URGENCY_WEIGHT = 2.0
RATE, PATIENCE = 3e-3, 2
DROPOUT, WORD_DROPOUT = 0.35, 0.15
MIN_BATCH, MAX_BATCH, MIN_STEPS = 8, 128, 200
MIN_USES = 10


def focal_loss(targets: Any, logits: Any, gamma: float) -> Any:
    """Focal loss (Lin et al., 2017), -(1 - p)^γ log p, summed over the outputs whose target is not NaN.

    The factor is written |target - p|^γ. That is the same for a label of 0 or 1, and it keeps the least loss at the
    target when that is a teacher's probability. Urgency is a degree and no class, so it has no such factor.
    """

    def focus(error: Any) -> Any:
        return error**gamma if gamma else 1.0  # The gradient of 0^0 is not a number.

    known = ops.logical_not(ops.isnan(targets))
    targets = ops.where(known, targets, 0.0)
    entropy = ops.binary_crossentropy(targets, logits, from_logits=True)
    entropy = ops.where(known, entropy, 0.0)
    situational = (focus(ops.abs(targets - ops.sigmoid(logits))) * entropy)[:, SITUATIONAL]
    wanted, given = targets[:, CATEGORIES], ops.log_softmax(logits[:, CATEGORIES])
    distance = ops.sum(ops.abs(wanted - ops.exp(given)), axis=1) / 2
    return situational + URGENCY_WEIGHT * entropy[:, URGENCY] - focus(distance) * ops.sum(wanted * given, axis=1)


@dataclass(frozen=True)
class Network:
    """A word's input is a projection of its fixed vector, plus a correction if training saw the word often enough.
    So a word that training never saw is still read like the words near it in meaning."""

    lexicon: Lexicon
    table: Any
    model: Any

    @classmethod
    def untrained(cls, lexicon: Lexicon, corrected: Ints) -> Network:
        fixed = np.pad(lexicon.vectors, ((FIRST_WORD, 0), (0, 0))) * np.float32(math.sqrt(lexicon.vectors.shape[1]) / 4)
        slots = np.zeros(len(fixed), np.int32)
        slots[corrected] = np.arange(1, len(corrected) + 1)

        rows = keras.Input((None,), dtype="int32")
        slot = ops.take(slots, rows)
        correction = layers.Embedding(len(corrected) + 1, DEPTH, embeddings_initializer="zeros")(slot)
        projection = layers.Dense(DEPTH, use_bias=False)(ops.take(fixed, rows, axis=0))
        inputs = projection + correction * _mask(slot, 0)

        present, dropped = _mask(rows, PADDING), layers.SpatialDropout1D(DROPOUT)(inputs)
        filters = [layers.Conv1D(FILTERS, w, padding="causal", activation="relu", name=f"width{w}") for w in WIDTHS]
        responses = layers.Concatenate()([convolve(dropped) for convolve in filters]) * present
        pooled = layers.Concatenate()([ops.max(responses, axis=1), ops.sum(responses, 1) / ops.sum(present, 1)])
        units = layers.Dense(UNITS, activation="relu", name="hidden")(pooled)
        return cls(lexicon, keras.Model(rows, inputs), keras.Model(rows, layers.Dense(OUTPUTS, name="output")(units)))

    def export(self, language: Language) -> Weights:
        every_row = np.arange(FIRST_WORD + len(self.lexicon.words), dtype=np.int32)
        embeddings = ops.convert_to_numpy(self.table(every_row[None]))[0]
        kernels, biases = zip(*(self.model.get_layer(f"width{width}").get_weights() for width in WIDTHS), strict=True)
        taps = [kernel[-1 - back] for back in range(max(WIDTHS)) for kernel in kernels if back < len(kernel)]
        hidden, hidden_bias = self.model.get_layer("hidden").get_weights()
        output, output_bias = self.model.get_layer("output").get_weights()
        return Weights(
            language,
            self.lexicon.words,
            *quantize(self.lexicon.meanings),
            *quantize(embeddings),
            np.concatenate(taps, axis=1),
            np.concatenate(biases),
            np.ascontiguousarray(hidden.T),
            hidden_bias,
            np.ascontiguousarray(output.T),
            output_bias,
        )


def _mask(values: Any, absent: int) -> Any:
    return ops.expand_dims(ops.cast(ops.not_equal(values, absent), "float32"), -1)


def fit(lexicon: Lexicon, tokens: Tokens, targets: Floats, settings: Settings, *, quiet: bool = True) -> Network:
    keras.utils.set_random_seed(settings.seed)
    random = np.random.default_rng(settings.seed)
    rows, bounds, _ = read_rows(tokens, index_table(lexicon.words))
    uses = np.bincount(rows, minlength=FIRST_WORD)
    uses[UNKNOWN_WORD] = MIN_USES
    network = Network.untrained(lexicon, np.flatnonzero(uses >= MIN_USES))

    lengths = np.minimum(np.diff(bounds), WINDOW)
    posts = random.permutation(np.flatnonzero(lengths))
    checked, taught = np.split(posts, [int(settings.validation * len(posts))])
    size = int(np.clip(len(taught) // MIN_STEPS, MIN_BATCH, MAX_BATCH))

    def dataset(chosen: Ints, word_dropout: float) -> Any:
        def generate() -> Iterator[tuple[Ints, Floats]]:
            for batch in batches_by_length(lengths[chosen], size, random):
                posts = chosen[batch]
                offsets = np.arange(lengths[posts].max())
                read = rows.take(bounds[posts, None] + offsets, mode="clip")
                read[random.random(read.shape) < word_dropout] = UNKNOWN_WORD
                yield np.where(offsets < lengths[posts, None], read, PADDING), targets[posts]

        signature = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None, OUTPUTS), tf.float32)
        steps = tf.data.experimental.assert_cardinality(math.ceil(len(chosen) / size))
        return tf.data.Dataset.from_generator(generate, output_signature=signature).apply(steps)

    training = dataset(taught, WORD_DROPOUT)
    rate = keras.optimizers.schedules.CosineDecay(RATE, settings.epochs * len(training))
    network.model.compile(keras.optimizers.Adam(rate), partial(focal_loss, gamma=settings.gamma), jit_compile=False)
    with tqdm(desc="Training the network", total=settings.epochs, leave=False, disable=quiet) as bar:
        callbacks = [keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: bar.update())]
        if len(checked):
            callbacks.append(keras.callbacks.EarlyStopping(patience=PATIENCE, restore_best_weights=True))
        validation = dataset(checked, 0) if len(checked) else None
        network.model.fit(
            training, epochs=settings.epochs, validation_data=validation, callbacks=callbacks, shuffle=False, verbose=0
        )
    return network
