"""Compiles every kernel, so that no caller has to wait for that. Once compiled, each is loaded at its first use."""

import numpy as np

from crisiswire_engine.memory import MemoryStream, Post
from crisiswire_engine.models import Models
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.text.search import containing_all, folded_lines
from crisiswire_server.owner.id_index import IdIndex
from crisiswire_server.owner.intake import keys_of

FICTIONAL_POSTS = (
    "At least 3 dead and 12 injured after a bridge collapsed in the flood, police say",
    "Please help, family trapped on a roof in Mill Road, need rescue",
    "今天上午山区发生洪水，已造成3人死亡，12人受伤，多处道路中断，救援正在进行。",
    "求救！东街小区有老人被困，急需救援。",
)


def warm_up(models: Models) -> None:
    MemoryStream(models).post([Post(text) for text in FICTIONAL_POSTS]).briefing(Query())
    index, keys = IdIndex(None), keys_of([b"post"])
    index.reserve(len(keys))
    index.add(keys, np.arange(len(keys)))
    index.find(keys)
    containing_all("éa".encode(), np.full(1, 3), ["é", "a"], np.ones(1, np.bool_))
    lines = folded_lines(b"Nepal", np.full(1, 5), np.ones(1, np.bool_))
    models.gazetteer.may_name(models.gazetteer.candidates("Nepal")[0], *lines)
