"""Streams whose reader is told the answers, for testing what is made of them. Every post is fictional.

A post is `HOURS AUTHOR HEAD TEXT`, with its head and spans in the notation of docs/labelling.md.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from building import models
from crisiswire_engine.facts.marks import Mark, Marks
from crisiswire_engine.facts.records import HOUR
from crisiswire_engine.facts.reposts import wording_of
from crisiswire_engine.labels import Flag, Study
from crisiswire_engine.lang import CHINESE, ENGLISH, LANGUAGES
from crisiswire_engine.memory import MemoryStream, Post
from crisiswire_engine.reader.outputs import WORTHS
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.training.reader.marked import from_inline

START = 1_750_000_000_000_000
NOW = START + 10_000 * HOUR


class ScriptedReader:
    name = "scripted"

    def __init__(self):
        self.studies = {}

    def learn(self, line):
        marked = from_inline(line, "test")
        clean = marked.cleaned(ENGLISH if marked.text.isascii() else CHINESE)
        flags = Flag(sum(flag for flag, answer in zip(Flag, marked.answers, strict=False) if answer > 0.5))
        spans = tuple(sorted(clean.spans, key=lambda span: span.start))
        self.studies[clean.text] = Study(
            flags, float(marked.answers[WORTHS].argmax()), float(Flag.CALL in flags), spans
        )
        return marked.text

    def notable(self, tokens, labels):
        return np.ones(len(tokens), bool)

    def study(self, tokens):
        texts = map(tokens.cleaned_text, range(len(tokens)))
        return [self.studies.get(text) or self._edited(text) for text in texts]

    def _edited(self, text):
        """An edited line is read as its post was, with the spans that it still has."""
        whole = max(self.studies, key=lambda known: len(set(pairwise(known)) & set(pairwise(text))))
        found = ((span, text.find(whole[span.start : span.end])) for span in self.studies[whole].spans)
        spans = (span._replace(start=at, end=at + span.end - span.start) for span, at in found if at >= 0)
        return self.studies[whole]._replace(spans=tuple(spans))


class Scripted(MemoryStream):
    def __init__(self, *lines, trusted=(), settings=None):
        self.reader = ScriptedReader()
        super().__init__(replace(models(), readers=dict.fromkeys(LANGUAGES, self.reader)), settings, trusted=trusted)
        self.say(*lines)

    def say(self, *lines):
        parts = [line.split(" ", 2) for line in lines]
        posts = [Post(self.reader.learn(rest), author, at(hours)) for hours, author, rest in parts]
        return self.post(posts, NOW + self.log.next_seq)

    def mark(self, seq, verdict):
        self.ledger.marks = Marks([Mark(1, verdict, (wording_of(self.archive.doc(seq)),), NOW + self.log.next_seq - 1)])

    def unmark(self):
        self.ledger.marks = Marks()

    def figure(self, kind, **query):
        return next((each for each in self.briefing(Query(**query)).figures if each.kind == kind), None)

    def value(self, kind, **query):
        return (figure := self.figure(kind, **query)) and figure.value


def at(hours):
    return START + round(float(hours) * HOUR)
