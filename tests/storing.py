"""Records for tests of storage, made from plain strings. Every post is fictional."""

import subprocess

import numpy as np

from crisiswire_server.storage.records import NO_ORIGIN, ROW, Record, pack_origins
from crisiswire_server.storage.store import StreamInfo


def record_of(first_seq, texts):
    """Post N has the id pN, and was written and arrived at time N. Even ones are situational, and some have origins."""
    seqs = np.arange(first_seq, first_seq + len(texts))
    ids, encoded = [f"p{seq}".encode() for seq in seqs], [text.encode() for text in texts]
    rows = np.zeros(len(texts), ROW)
    rows["id_key"], rows["time"], rows["arrival"], rows["situational"] = seqs + 1, seqs, seqs, seqs % 2 == 0
    rows["id_bytes"], rows["text_bytes"] = list(map(len, ids)), list(map(len, encoded))
    rows["language"], rows["live"] = 1, True
    origins = pack_origins({seq: origin_of(seq) for seq in seqs.tolist() if origin_of(seq) != NO_ORIGIN})
    return Record(first_seq, "en\nzh", rows, b"".join(ids), b"".join(encoded), origins)


def origin_of(seq):
    return f"https://posts.example/{seq}" if seq % 3 == 0 else "", (seq % 90, -0.5) if seq % 5 == 0 else None


def append(log, texts):
    log.append(record_of(log.totals.next_seq, texts))


def new_stream(store, name, texts=(), **details):
    """Its log, claimed."""
    store.create(StreamInfo(name, **details))
    log = claim(store, name)
    if texts:
        append(log, texts)
    return log


def claim(store, name):
    return store.log(store.get(name)).claim()


def holds(folder, secret):
    # Another process reads them: closing a file here would drop SQLite's locks on it.
    return subprocess.run(["grep", "-rq", secret, folder], check=False).returncode == 0


def texts_in(view):
    return {post.seq: post.text for record in view.records() for post in record.posts(record.seqs.tolist())}


def stored_texts(store, name):
    with store.log(store.get(name)).view() as view:
        return list(texts_in(view).values())
