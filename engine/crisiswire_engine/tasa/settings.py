"""What a stream can choose about TASA, and the published choices."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

KeySentence = Literal["coverage", "tasa", "tfidf", "topic_words", "lda"]
Tagger = Literal["rjieba", "jieba"]


class TasaSettings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    graph_words: Annotated[int, Meta(ge=16, le=1024)] = 640
    """How many words the co-occurrence graph has."""
    graph_links: Annotated[int, Meta(ge=1, le=16)] = 5
    """How many of its strongest links each word keeps."""
    resolution: Annotated[float, Meta(ge=0.1, le=5)] = 2.5
    """Of the modularity that Leiden maximizes: higher gives more and smaller topics."""
    topic_words: Annotated[int, Meta(ge=1, le=30)] = 10
    key_sentence: KeySentence = "coverage"
    """Ours, Eq. 3.3, or one of the three methods that the paper compares itself with."""
    scale_terms: bool = True
    """Bring the two terms of Eq. 3.3 to one scale."""
    lines_per_topic: Annotated[int, Meta(ge=0, le=100)] = 0
    """Zero sets no limit."""
    damp_copies: bool = True
    """Count the copies of a text by their logarithm."""
    filter_clauses: bool = True
    supplement: bool = True
    reorder: bool = True
    polishing: Literal["faithful", "published"] = "faithful"
    """The published steps can change what a post says."""
    line_characters: Annotated[int, Meta(ge=20, le=1000)] = 140
    """Faithful filtering drops the sentences that end after this length, where that is safe."""
    tagger: Tagger = "rjieba"


DEFAULT = TasaSettings()
PAPER = TasaSettings(
    key_sentence="tasa", scale_terms=False, lines_per_topic=1, damp_copies=False, polishing="published", tagger="jieba"
)


def _unpolished(settings: TasaSettings) -> TasaSettings:
    return replace(settings, filter_clauses=False, supplement=False, reorder=False)


BASELINES: dict[str, TasaSettings] = {
    "TF-IDF": replace(_unpolished(PAPER), key_sentence="tfidf"),
    "Topic words": replace(_unpolished(PAPER), key_sentence="topic_words"),
    "Topic-based summary (LDA)": replace(_unpolished(PAPER), key_sentence="lda"),
}

ABLATIONS: dict[str, TasaSettings] = {
    "paper, no clause filtering": replace(PAPER, filter_clauses=False),
    "paper, no supplement": replace(PAPER, supplement=False),
    "paper, no reordering": replace(PAPER, reorder=False),
    "paper, no polishing": _unpolished(PAPER),
    "paper, Eq. 3.3 scaled": replace(PAPER, scale_terms=True),
    "default, key sentences by Eq. 3.3": replace(DEFAULT, key_sentence="tasa"),
    "default, published polishing": replace(DEFAULT, polishing="published"),
    "default, no polishing": _unpolished(DEFAULT),
}
