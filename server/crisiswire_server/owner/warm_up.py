"""Loads kernels, dictionaries and spaCy before the first caller has to wait for them."""

import gc

import numpy as np

from crisiswire.v1.post_pb2 import Post
from crisiswire_engine.briefing import Marks
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.reading import read
from crisiswire_engine.settings import Settings
from crisiswire_engine.sources import Archive
from crisiswire_engine.stream import StreamState
from crisiswire_engine.text.search import containing_all, may_contain
from crisiswire_server.memory import collect_rarely
from crisiswire_server.owner.id_index import IdIndex
from crisiswire_server.owner.intake import Incoming
from crisiswire_server.owner.replay import engine_input

FICTIONAL_POSTS = (
    "At least 3 dead and 12 injured after a bridge collapsed in the flood, police say",
    "Please help, family trapped on a roof in Mill Road, need rescue",
    "今天上午山区发生洪水，已造成3人死亡，12人受伤，多处道路中断，救援正在进行。",
    "求救！东街小区有老人被困，急需救援。",
)


def warm_up(models: Models) -> None:
    collect_rarely()
    incoming = Incoming.of([Post(text=text) for text in FICTIONAL_POSTS])
    reading, state, index = read(incoming.texts, None, models), StreamState(Settings(), models), IdIndex(None)
    record = incoming.record(reading, 0, "\n", 0)
    index.reserve(len(record))
    index.add(incoming.keys, record.seqs)
    index.find(incoming.keys)
    state.update(*engine_input(reading, record.rows, record.seqs))
    archive, marks = Archive(record.posts), Marks([])
    figures = state.figures.report(archive, marks)
    state.needs.report(archive, marks, len(record))
    state.summarize(archive, figures.not_superseded, Budget(len(record)))
    may_contain("é".encode(), np.full(1, 2), ["é"])
    containing_all("a", np.ones(1, np.int64), ["a"])
    # The libraries' objects last as long as the process, so no collection need look at them again.
    gc.freeze()
