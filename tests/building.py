"""Engine inputs made from plain strings. Every post in the tests is fictional."""

from collections import Counter
from functools import cache

import numpy as np
from xxhash import xxh3_64_intdigest

from crisiswire_engine.archive import Archive
from crisiswire_engine.labels import Category, Labels
from crisiswire_engine.models import Models
from crisiswire_engine.posts import NO_TIME, Batch, StoredPost
from crisiswire_engine.text.tokens import tokenize

models = cache(Models.from_files)


class Feed:
    """Numbers posts and keeps them, as a stream's log would, for tests of one part of the engine."""

    def __init__(self, language, classifier=None):
        self.language, self.classifier = language, classifier
        self.posts, self.copies, self.count = {}, Counter(), 0
        self.archive = Archive(lambda seqs: [self.posts[seq] for seq in seqs if seq in self.posts], models())

    def batch(self, texts, times=None, authors=None):
        """With no classifier, every post is situational. Times are in seconds."""
        size, tokens = len(texts), tokenize(texts, self.language)
        if self.classifier:
            labels = self.classifier.classify(tokens)
        else:
            category = np.full(size, Category.OTHER_INFORMATION, np.uint8)
            labels = Labels(np.full(size, 0.9, np.float32), category, np.full(size, 0.5, np.float32))
        seqs = np.arange(self.count, self.count + size)
        self.count += size
        times = [NO_TIME if time is None else int(time * 1e6) for time in times or [None] * size]
        authors = authors or [""] * size
        keys = [xxh3_64_intdigest((name or f"\0{seq}").encode()) for name, seq in zip(authors, seqs, strict=True)]
        copies = []
        for i, (seq, fingerprint) in enumerate(zip(seqs.tolist(), tokens.fingerprints.tolist(), strict=True)):
            copies.append(self.copies[fingerprint])
            self.copies[fingerprint] += 1
            self.posts[seq] = StoredPost(
                seq=seq,
                id=str(seq),
                text=texts[i],
                author=authors[i],
                author_key=keys[i],
                time=max(times[i], 0),
                has_own_time=times[i] != NO_TIME,
                language=self.language.code,
                fingerprint=fingerprint,
                situational=float(labels.situational[i]),
                category=Category(labels.category[i]),
                urgency=float(labels.urgency[i]),
                model="test",
            )
        columns = seqs, np.array(times, np.int64), np.array(keys, np.uint64), np.array(copies, np.int64)
        return Batch(self.language, tokens, labels, *columns)

    def sources(self, texts):
        return self.archive.docs(self.batch(texts).seqs.tolist())
