"""A transformer under a wider tagger. It is far too slow to serve, and labels many more posts for the small one."""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from crisiswire_engine.kernel import Floats
from crisiswire_engine.training.reader.network import Batch, Logits, Network
from crisiswire_engine.training.teacher import low_precision

WIDTH, MAX_PIECES, PIECES_A_WORD = 128, 512, 3
KEPT_LAYERS, TUNED_LAYERS = 9, 4
"""Of a deeper transformer, to save time."""


class Teacher(nn.Module):  # type: ignore[misc]
    def __init__(self, vectors: Floats, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.transformer, self.tagger = model, Network(vectors, WIDTH)
        self.hint = nn.Linear(model.config.hidden_size, WIDTH)
        self._tokenizer, self._pieces = tokenizer, cache(self._split)
        model.set_attn_implementation("eager")  # The fused kind is several times slower on a CPU in bfloat16.
        model.embeddings.requires_grad_(False)
        if len(model.encoder.layer) > KEPT_LAYERS:
            model.encoder.layer = model.encoder.layer[:KEPT_LAYERS]
            model.encoder.layer[:-TUNED_LAYERS].requires_grad_(False)
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0  # Drawing its noise would take longer than all the products.

    def _split(self, word: str) -> list[int]:
        pieces = [piece for piece in self._tokenizer.tokenize(word) if piece != "▁"] or [self._tokenizer.unk_token]
        return list(self._tokenizer.convert_tokens_to_ids(pieces[:PIECES_A_WORD]))

    def forward(self, batch: Batch) -> Logits:
        """Each unit is hinted by the state of its first piece."""
        posts, firsts = [], []
        for words in batch.words:
            ids, starts = [self._tokenizer.cls_token_id], []
            for word in words:
                starts.append(min(len(ids), MAX_PIECES - 1))
                ids += self._pieces(word)
            posts.append(torch.tensor([*ids[: MAX_PIECES - 1], self._tokenizer.sep_token_id]))
            firsts.append(torch.tensor(starts))
        padding = self._tokenizer.pad_token_id
        pieces: Tensor = nn.utils.rnn.pad_sequence(posts, batch_first=True, padding_value=padding)
        with low_precision():
            states = self.transformer(pieces, pieces != padding).last_hidden_state
        at = nn.utils.rnn.pad_sequence(firsts, batch_first=True)
        logits: Logits = self.tagger(batch, self.hint(states.float()[torch.arange(len(at))[:, None], at]))
        return logits
