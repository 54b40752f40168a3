"""A transformer that is fine-tuned on the labels, and then labels many more posts for the small network to imitate."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from tqdm import tqdm

from crisiswire_engine.kernel import Floats
from crisiswire_engine.reader.weights import CATEGORIES, OUTPUTS, SITUATIONAL, URGENCY
from crisiswire_engine.training.batches import batches_by_length
from crisiswire_engine.training.examples import probabilities

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
TUNED_LAYERS = 3
MAX_PIECES = 128
EPOCHS, BATCH, READING_BATCH = 2, 32, 64
LAYER_RATE, HEAD_RATE, WARM_UP = 1.5e-4, 2e-3, 0.1
URGENCY_WEIGHT = 4.0
"""Urgencies lie close together, so unweighted they would hardly be learnt beside the other labels."""


class Transformer:
    """Only the top layers are tuned. Those below never see a label, so every fold can share their output."""

    def __init__(self, model: Any, tokenizer: Any, *, quiet: bool = True) -> None:
        if model.config.model_type not in ARCHITECTURES:
            raise ValueError(f"a teacher must be one of {', '.join(ARCHITECTURES)}, not {model.config.model_type}")
        self._tokenizer, self._quiet = tokenizer, quiet
        self._top = model.encoder.layer[-TUNED_LAYERS:].eval()
        model.encoder.layer = model.encoder.layer[:-TUNED_LAYERS]
        self._bottom = model.eval()
        self._states: dict[str, Any] = {}
        self._vectors: dict[str, Floats] = {}

    @classmethod
    def from_pretrained(cls, name: str, *, quiet: bool = True) -> Transformer:
        return cls(*pretrained(name), quiet=quiet)

    def pieces(self) -> list[str]:
        return pieces_of(self._tokenizer)

    def embed(self, texts: Sequence[str]) -> Floats:
        """The pretrained model's vector for each text."""
        new = [text for text in texts if text not in self._vectors]
        self._vectors.update(zip(new, self._read(self._top, new), strict=True))
        return np.array([self._vectors[text] for text in texts])

    def teach(self, texts: Sequence[str], targets: Floats, questions: Sequence[str], seed: int) -> Floats:
        """Tune a fresh copy on the targets (NaN for no label), and give its probabilities for the questions."""
        states = self._lower_states(texts)
        torch.manual_seed(seed)
        layers, head = copy.deepcopy(self._top).train(), torch.nn.Linear(self._bottom.config.hidden_size, OUTPUTS)
        groups = [{"params": layers.parameters(), "lr": LAYER_RATE}, {"params": head.parameters(), "lr": HEAD_RATE}]
        optimizer = torch.optim.AdamW(groups, fused=True)
        lengths, random = np.array([len(state) for state in states]), np.random.default_rng(seed)
        batches = [batch for _ in range(EPOCHS) for batch in batches_by_length(lengths, BATCH, random)]
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, int(WARM_UP * len(batches)), len(batches))
        for batch in tqdm(batches, "Tuning the teacher", leave=False, disable=self._quiet):
            logits = head(_pool(layers, [states[index] for index in batch]))
            _loss(logits, torch.from_numpy(targets[batch])).backward()
            torch.nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        with torch.no_grad():
            answers = probabilities(head(torch.from_numpy(self._read(layers.eval(), questions))).numpy())
        answers[:, np.isnan(targets).all(axis=0)] = np.nan
        return answers

    def _read(self, layers: Any, texts: Sequence[str]) -> Floats:
        states = self._lower_states(texts)
        vectors = np.empty((len(texts), self._bottom.config.hidden_size), np.float32)
        with torch.no_grad():
            for batch in self._in_order_of_length(states, "Asking the teacher"):
                vectors[batch] = _pool(layers, [states[index] for index in batch]).numpy()
        return vectors

    def _lower_states(self, texts: Sequence[str]) -> list[Any]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._states]:
            pieces = self._tokenizer(new, truncation=True, max_length=MAX_PIECES)["input_ids"]
            with torch.no_grad(), low_precision():
                for batch in self._in_order_of_length(pieces, "Reading posts"):
                    padded = self._tokenizer.pad(
                        {"input_ids": [pieces[index] for index in batch]}, padding_side="right", return_tensors="pt"
                    )
                    for index, state in zip(batch, self._bottom(**padded).last_hidden_state.bfloat16(), strict=True):
                        self._states[new[index]] = state[: len(pieces[index])]
        return [self._states[text] for text in texts]

    def _in_order_of_length(self, sequences: Sequence[Any], title: str) -> Iterator[list[int]]:
        order = sorted(range(len(sequences)), key=lambda index: len(sequences[index]))
        for start in tqdm(range(0, len(order), READING_BATCH), title, leave=False, disable=self._quiet):
            yield order[start : start + READING_BATCH]


def pretrained(name: str) -> tuple[Any, Any]:
    """A model and its tokenizer, from a folder or by their name on the Hugging Face hub."""
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
    return model, transformers.AutoTokenizer.from_pretrained(name)


def pieces_of(tokenizer: Any) -> list[str]:
    """In the tokenizer's own order, without the mark that some put at the start of a word."""
    vocabulary = tokenizer.get_vocab()
    return [piece.lstrip("▁Ġ") for piece in sorted(vocabulary, key=vocabulary.get)]


def low_precision() -> Any:
    """bfloat16 is several times faster on processors that have it, and far slower on the rest."""
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def _pool(layers: Any, states: list[Any]) -> Any:
    hidden = torch.nn.utils.rnn.pad_sequence(states, batch_first=True).float()
    lengths = torch.tensor([len(state) for state in states])
    present = torch.arange(hidden.shape[1]) < lengths[:, None]
    with low_precision():
        for layer in layers:
            hidden = layer(hidden, present[:, None, None, :])
    return (hidden.float() * present[..., None]).sum(dim=1) / lengths[:, None]


def _loss(logits: Any, targets: Any) -> Any:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    binary = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none") * known
    categorical = -(targets[:, CATEGORIES] * logits[:, CATEGORIES].log_softmax(dim=1)).sum()
    return (binary[:, SITUATIONAL].sum() + URGENCY_WEIGHT * binary[:, URGENCY].sum() + categorical) / BATCH
