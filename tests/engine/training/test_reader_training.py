"""The reader's labels and training. Every post is fictional."""

import re

import pytest

from crisiswire_engine.labels import COUNTS, Standing, Tag
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.training.reader.marked import from_inline
from crisiswire_engine.training.reader.patterns import Patterns
from crisiswire_engine.training.reader.scores import f1_scores
from crisiswire_engine.training.reader.sources import Sources, bundled_lines, shipped_sources
from crisiswire_engine.training.reader.variants import Variants

both = pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])


def marked_words(post):
    return {(span.tag, post.text[span.start : span.end]) for span in post.spans}


def test_spans_nest_and_follow_their_words_through_cleaning():
    post = from_inline("0R RT @desk: {n=3} stuck &amp; cold at {a=9 {p=Cobb Lane}} http://x.example {Dcs=2} dead", "")
    assert marked_words(post.cleaned(ENGLISH)) == {
        (Tag.PEOPLE, "3"),
        (Tag.ADDRESS, "9 Cobb Lane"),
        (Tag.PLACE, "Cobb Lane"),
        (Tag.DEAD, "2"),
    }
    assert (post.spans[-1].standing, post.spans[-1].subset) == (Standing.CONFIRMED, True)


@both
def test_patterns_leave_no_notation_and_variants_keep_counts_on_numbers(language):
    posts = Patterns(bundled_lines(f"{language.code}_spans_patterns.txt"), 0).posts(30)
    assert [post.text for post in posts if re.search("[$<>|{}~*]", post.text)] == []
    variants = Variants(posts, language, 0)
    numbers = {words.lower() for post in posts for tag, words in marked_words(post) if tag in COUNTS}
    for post in map(variants, posts):
        assert all(words.isdigit() or words.lower() in numbers for tag, words in marked_words(post) if tag in COUNTS)


@pytest.mark.slow
def test_no_wording_of_an_evaluation_briefing_is_learnt_from():
    def read(pattern):
        texts = ["云溪大桥封闭！"] if pattern.startswith("briefings") else ["云溪大桥封闭", "云溪停电"]
        return {pattern: [{"id": "unlabelled", "text": text} for text in texts]}

    texts = {post.text for post in shipped_sources(CHINESE, read).unlabelled}
    assert "云溪停电" in texts and "云溪大桥封闭" not in texts


@pytest.mark.slow
def test_a_reader_learns_a_jargon_from_labels_and_a_teacher():
    import transformers

    from crisiswire_engine.training.reader.trainer import ReaderTrainer, Schedule

    lines = [
        "$n = <1|2|3><4|5|6>",
        "2 {D=$n} zorp <in|by> {p=<Ash|Elm>}",
        "0 $n blick <in|by> {p=<Ash|Elm>}",
        "0R quax at {a=$n frum}",
    ]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *"zorp blick quax frum in by at".split()]
    tokenizer = transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes))
    posts = Patterns(lines, 1).posts(20)
    sources = Sources(
        posts, [type(post)(post.text, "", post.answers * float("nan"), trust=(0, 0, 0)) for post in posts], lines
    )
    reader = ReaderTrainer(sources, ENGLISH, Schedule(teacher_epochs=15, epochs=40)).train(model, tokenizer)
    scores = f1_scores(reader, Patterns(lines, 2).posts(20))
    assert min(scores[kind][0] for kind in ("count", "place", "call", "call's address")) > 0.9
