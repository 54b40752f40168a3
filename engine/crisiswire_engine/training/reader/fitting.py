"""The loop that fits a tagger or its teacher, and the teacher's answers."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from tqdm import trange

from crisiswire_engine.reader.outputs import LAYER_STARTS
from crisiswire_engine.training.reader.lessons import Lesson, batch_of, groups
from crisiswire_engine.training.reader.network import loss, probabilities

RATE, BLOCK_RATE, TABLE_RATE, TRANSFORMER_RATE, DECAY, WARM_UP = 4e-3, 0.012, 0.06, 1.5e-4, 0.05, 0.05


def fit(network: nn.Module, epoch: Callable[[], list[Lesson]], epochs: int, units: int, *, quiet: bool) -> None:
    """`epoch` gives fresh variants each time, and a step takes about `units` units of them."""
    named = {name: value for name, value in network.named_parameters() if value.requires_grad}
    tables = [named.pop(name) for name in list(named) if "table" in name]
    pretrained = [named.pop(name) for name in list(named) if name.startswith("transformer")]
    blocks = [named.pop(name) for name in list(named) if name.endswith("weight") and not re.search("output|gate", name)]
    rest = [{"params": list(named.values()), "lr": RATE}, {"params": pretrained, "lr": TRANSFORMER_RATE}]
    optimizers = (
        torch.optim.AdamW(rest, weight_decay=DECAY, fused=True),
        torch.optim.Muon(blocks, BLOCK_RATE, DECAY),
        # A rare word has few and small gradients, and so keeps close to its pretrained vector.
        torch.optim.Adagrad(tables, TABLE_RATE, initial_accumulator_value=1.0),
    )
    rates = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    random = np.random.default_rng(torch.initial_seed())
    network.train()
    for done in trange(epochs, desc=type(network).__name__, leave=False, disable=quiet):
        lessons = epoch()
        for step, group in enumerate(steps := groups(lessons, units, random)):
            progress = (done + (step + 0.5) / len(steps)) / epochs
            for settings, rate in rates:
                settings["lr"] = rate * min(progress / WARM_UP, 1 - progress)
            batch = batch_of([lessons[index] for index in group], random)
            torch.autograd.backward(loss(network(batch), batch))
            nn.utils.clip_grad_norm_([*named.values(), *blocks, *pretrained], 1.0)
            for optimizer in optimizers:
                with torch.sparse.check_sparse_tensor_invariants(enable=False):
                    optimizer.step()
                optimizer.zero_grad()
    network.eval()


def taught(teacher: nn.Module, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The teacher's probabilities make up whatever trust a post's own labels lack."""
    result = list(lessons)
    for group in groups(lessons, 2048, np.random.default_rng(0)):
        with torch.no_grad():
            answers = probabilities(teacher(batch_of([lessons[index] for index in group])))
        for index, units, posts in zip(group, *answers, strict=True):
            own = lessons[index]
            units = units[: len(own.units)].copy()
            for first, stop in pairwise(LAYER_STARTS):
                tags = own.units[:, first : stop - 1]
                units[:, first : stop - 1] = tags + (1 - tags.sum(axis=1, keepdims=True)) * units[:, first : stop - 1]
            result[index] = own._replace(units=units, answers=np.where(np.isnan(own.answers), posts, own.answers))
    return result
