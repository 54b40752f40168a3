"""The tagger of `reader/tagger.py` and its gate in PyTorch, and what they are penalized for."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from crisiswire_engine.kernel import Floats, Hashes
from crisiswire_engine.labels import Flag
from crisiswire_engine.reader import outputs
from crisiswire_engine.reader.outputs import FIRST_STANDING, FLAGS, LAYER_STARTS, SUBSET, UP, WORTHS
from crisiswire_engine.reader.product import VALUE_BITS, packed
from crisiswire_engine.reader.rows import FIRST_WORD
from crisiswire_engine.reader.tagger import DILATIONS, GATE_SHIFT, GATE_WIDTH, WIDTH, TaggerWeights
from crisiswire_engine.reader.units import WORD, WORD_ROWS
from crisiswire_engine.reader.weights import quantize

DROPOUT = 0.1
LEVELS = 31
"""Six bits a value lose nothing that can be measured, and make the file a quarter smaller."""
LAYER_WEIGHTS, WORTH_WEIGHT, GATE_WEIGHT = (0.5, 0.3, 2.0), 1.0, 1.0
_FLAG_WEIGHTS = torch.tensor([3.0 if flag is Flag.CALL else 1.5 for flag in Flag])
_RARITY = torch.tensor([1.0 if flag in Flag.CALL | outputs.KINDS_OF_CALL else 1.5 for flag in Flag])
NOTABLE_FLAGS = [flag in outputs.NOTABLE for flag in Flag]


class Batch(NamedTuple):
    features: Tensor
    present: Tensor
    units: Tensor
    """The targets. A layer's probabilities sum to the trust in them."""
    answers: Tensor
    words: list[list[str]]


class Logits(NamedTuple):
    units: Tensor
    posts: Tensor
    gate: Tensor


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, vectors: Floats, width: int = WIDTH) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(np.pad(vectors, ((FIRST_WORD, 0), (0, 0))))
        self.meaning = nn.Sequential(nn.Linear(vectors.shape[1], 256), nn.GELU(), nn.Linear(256, width + GATE_WIDTH))
        self.table = nn.Embedding(WORD_ROWS + len(self.vectors), width + GATE_WIDTH, sparse=True)
        nn.init.zeros_(self.table.weight)
        nn.init.normal_(self.table.weight[WORD_ROWS : WORD_ROWS + FIRST_WORD], std=0.2)
        self.taps = nn.ModuleList(nn.Linear(3 * width, width, bias=False) for _ in DILATIONS)
        self.contexts = nn.ModuleList(nn.Linear(width, width) for _ in DILATIONS)
        self.mixes = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in DILATIONS)
        self.unit_output = nn.Linear(width, outputs.UNIT_OUTPUTS)
        self.unit_output.bias.data[list(LAYER_STARTS[:-1])] = torch.tensor([3.0, 4.0, 7.0])
        self.post_hidden = nn.Linear(len(DILATIONS) * width, width)
        self.post_output = nn.Linear(width, outputs.POST_OUTPUTS)
        self.post_output.bias.data[:FLAGS] = -3
        self.gate_hidden, self.gate_output = nn.Linear(GATE_WIDTH, GATE_WIDTH), nn.Linear(GATE_WIDTH, 1)

    def forward(self, batch: Batch, hints: Tensor | float = 0) -> Logits:
        rows, at = batch.features.unique(return_inverse=True)
        table, present = self._rows(rows), batch.present[..., None]
        states = functional.embedding_bag(at.flatten(0, 1), table[:, GATE_WIDTH:].contiguous(), mode="sum")
        states = self._drop(states.unflatten(0, at.shape[:2]) + hints) * present
        peaks = [torch.zeros_like(states[:, 0])]
        for dilation, taps, context, mix in zip(DILATIONS, self.taps, self.contexts, self.mixes, strict=True):
            padded = functional.pad(states, (0, 0, dilation, dilation))
            window = torch.cat([padded[:, : -2 * dilation], states, padded[:, 2 * dilation :]], dim=2)
            active = (taps(window) + context(self._drop(peaks[-1]))[:, None]).relu() * present
            peaks.append(active.max(dim=1).values)
            states = states + mix(self._drop(active))
        posts = self.post_output(self.post_hidden(self._drop(torch.cat(peaks[1:], dim=1))).relu())
        seen = (functional.embedding(at[..., WORD], table[:, :GATE_WIDTH]) * present).max(dim=1).values.relu()
        gate = self.gate_output(self.gate_hidden(seen).relu())[:, 0]
        return Logits(self.unit_output(states), posts, gate)

    def _rows(self, rows: Tensor) -> Tensor:
        """For rows in order. A word's is made from its pretrained vector, plus what was learnt of that word alone."""
        words = rows[rows >= WORD_ROWS] - WORD_ROWS
        meanings = functional.pad(self.meaning(self.vectors[words]), (0, 0, len(rows) - len(words), 0))
        table: Tensor = self.table(rows) + meanings
        return table

    def _drop(self, values: Tensor) -> Tensor:
        """The same channels all along a post, which is far quicker to draw."""
        shape = (len(values), *[1] * (values.dim() - 2), values.shape[-1])
        return values * functional.dropout(torch.ones(shape), DROPOUT) if self.training else values

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def export(self, words: Hashes) -> TaggerWeights:
        table = self._rows(torch.arange(self.table.num_embeddings)).numpy()
        gate = np.maximum(table[WORD_ROWS:, :GATE_WIDTH], 0)
        steps = np.maximum(gate.max(axis=0), 1e-6) / (2 * LEVELS)
        hidden, bias = _arrays(self.gate_hidden)
        taps = [
            [packed(tap, np.zeros(WIDTH, np.float32)) for tap in np.split(_arrays(each)[0], 3)] for each in self.taps
        ]
        return TaggerWeights(
            words,
            *quantize(table[:, GATE_WIDTH:], LEVELS),
            np.array(taps),
            np.array([packed(*_arrays(layer)) for layer in self.contexts]),
            np.array([packed(*_arrays(layer)) for layer in self.mixes]),
            packed(*_arrays(self.unit_output)),
            packed(*_arrays(self.post_hidden)),
            packed(*_arrays(self.post_output)),
            np.rint(gate / steps).astype(np.int8, order="C"),
            packed(hidden * steps[:, None] * 2 ** (VALUE_BITS - GATE_SHIFT), bias),
            packed(*_arrays(self.gate_output)),
        )


def _arrays(layer: Any) -> tuple[Floats, Floats]:
    bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias
    return layer.weight.detach().numpy().T, bias.detach().numpy()


def probabilities(logits: Logits) -> tuple[Floats, Floats]:
    """In the form of targets, for the units and for the posts."""
    units, posts = logits.units.sigmoid(), logits.posts.sigmoid()
    for columns in (*_TAG_COLUMNS, _STANDINGS):
        units[..., columns] = logits.units[..., columns].softmax(dim=-1)
    posts[:, WORTHS] = logits.posts[:, WORTHS].softmax(dim=-1)
    return units.numpy(), posts.numpy()


def loss(logits: Logits, batch: Batch) -> Tensor:
    """How a span begins and how it is put count only where there is one."""
    binary, total = functional.binary_cross_entropy_with_logits, torch.zeros(())
    units, targets = logits.units[batch.present].T.contiguous(), batch.units[batch.present].T.contiguous()
    for columns, weight in zip(_TAG_COLUMNS, LAYER_WEIGHTS, strict=True):
        inside, begins = targets[columns][1:].sum(dim=0), columns.stop
        total += weight * binary(units[begins], targets[begins], inside, reduction="sum")
        total -= weight * (targets[columns] * units[columns].log_softmax(dim=0)).sum()
    counts, facilities = targets[outputs.COUNT_COLUMNS].sum(dim=0), targets[outputs.FACILITY_COLUMNS].sum(dim=0)
    total -= 2 * (counts * targets[_STANDINGS] * units[_STANDINGS].log_softmax(dim=0)).sum()
    total += binary(units[SUBSET], targets[SUBSET], counts, reduction="sum")
    total += 2 * binary(units[UP], targets[UP], facilities, reduction="sum")
    known, answers = ~batch.answers.isnan(), batch.answers.nan_to_num()
    weights = known[:, :FLAGS] * _FLAG_WEIGHTS
    total += binary(logits.posts[:, :FLAGS], answers[:, :FLAGS], weights, reduction="sum", pos_weight=_RARITY)
    total -= WORTH_WEIGHT * (answers[:, WORTHS] * logits.posts[:, WORTHS].log_softmax(dim=1)).sum()
    stated = batch.units[..., outputs.COUNT_COLUMNS + outputs.FACILITY_COLUMNS].sum(dim=2).amax(dim=1)
    notable = torch.maximum(stated, answers[:, :FLAGS][:, NOTABLE_FLAGS].amax(dim=1)).clamp(max=1)
    grave = torch.maximum(answers[:, 0], batch.units[..., outputs.COUNT_COLUMNS].amax(dim=(1, 2)))
    return total + GATE_WEIGHT * binary(logits.gate, notable, known[:, 0] * (1 + 2 * grave), reduction="sum")


_TAG_COLUMNS = [slice(LAYER_STARTS[layer], LAYER_STARTS[layer + 1] - 1) for layer in range(len(outputs.LAYERS))]
_STANDINGS = slice(FIRST_STANDING, SUBSET)
