"""The Universal Sentence Encoder and a statistical spaCy model, on small stand-ins. The posts are fictional."""

import numpy as np
import pytest
import spacy

import fiction
from crisiswire import Client, FailedPreconditionError, InvalidArgumentError
from crisiswire_engine.dcbrts.encoder import UniversalSentenceEncoder
from crisiswire_engine.dcbrts.entities import EntityCounter, rule_based_counter
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.text.tokens import tokenize
from serving import ServerProcess


@pytest.fixture(scope="module")
def encoder_folder(tmp_path_factory):
    """A SavedModel with the real one's signature: a batch of strings in, 512 floats for each out."""
    tf = pytest.importorskip("tensorflow")

    class BagOfWords(tf.Module):
        @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
        def __call__(self, inputs):
            return tf.reduce_sum(tf.one_hot(tf.strings.to_hash_bucket_fast(tf.strings.split(inputs), 512), 512), 1)

    folder = tmp_path_factory.mktemp("encoder")
    tf.saved_model.save(BagOfWords(), str(folder))
    return str(folder)


@pytest.fixture(scope="module")
def spacy_folder(tmp_path_factory):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("ner")
    example = spacy.training.Example.from_dict(nlp.make_doc("flood in Alderby"), {"entities": [(9, 16, "GPE")]})
    optimizer = nlp.initialize(lambda: [example])
    for _ in range(20):
        nlp.update([example], sgd=optimizer)
    nlp.to_disk(folder := tmp_path_factory.mktemp("spacy"))
    return str(folder)


def test_hub_loads_an_encoder_from_a_folder(encoder_folder):
    texts = ["bridge closed", "bridge open", "RT @desk: bridge closed"]
    vectors = UniversalSentenceEncoder.from_handle(encoder_folder).embed(tokenize(texts, ENGLISH))
    assert vectors @ vectors[0] == pytest.approx(np.array([1, 0.5, 1]))


def test_rules_and_a_trained_model_count_entities(spacy_folder):
    assert rule_based_counter().count(["12 homes lost on Mill Road, Peru, on Monday", "so sad"]) == [4, 0]
    assert EntityCounter.from_model(spacy_folder).count(["flood in Alderby"]) == [1]


def test_a_stream_uses_them_only_when_told_to_and_never_does_without(tmp_path, encoder_folder, spacy_folder, server):
    settings = {"dcbrts.encoder": "use", "dcbrts.entities": "statistical", "dcbrts.initial_posts": 50}
    options = "--sentence-encoder", encoder_folder, "--spacy-model", spacy_folder
    with (
        ServerProcess(tmp_path, *options) as equipped,
        Client(equipped.address) as client,
        Client(server.address) as plain,
    ):
        client.create_stream("special", settings=settings)
        for each, stream in (client, "special"), (client, "usual"), (plain, "usual-without-models"):
            each.ingest(stream, fiction.posts("en", 200))
        assert client.summary("usual").items == plain.summary("usual-without-models").items
        assert len(client.summary("special").items) > 5
        assert client.summary("special").items != client.summary("usual").items
        with pytest.raises(InvalidArgumentError, match="--sentence-encoder"):
            plain.create_stream("special", settings=settings)
    with ServerProcess(tmp_path) as bare, Client(bare.address) as client:
        with pytest.raises(FailedPreconditionError, match="--sentence-encoder"):
            client.summary("special")
        client.delete_stream("special")
