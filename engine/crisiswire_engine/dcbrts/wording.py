"""Showing a post that its platform cut short."""

from crisiswire_engine.posts import Doc
from crisiswire_engine.text.characters import fold

FEWEST_WORDS = 6


def whole_sentences(text: str, source: Doc) -> str:
    """Drop an unfinished last sentence, unless it is most of the post or begins to deny the rest."""
    ends = [end.end() for end in source.language.sentence_end.finditer(text)] if source.cut_off else []
    for end in reversed(ends):
        kept, dropped = text[:end], text[end:]
        if len(kept.split()) < max(FEWEST_WORDS, len(dropped.split())) or source.language.negation.search(
            fold(dropped)
        ):
            break
        if not kept.endswith(".."):
            return kept
    return text
