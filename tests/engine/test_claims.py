"""Every post here is fictional."""

import msgspec

from building import Feed
from crisiswire_engine.claims import Claim
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.sketches.hashing import hash_words


def claims(*texts):
    return [source.claim for source in Feed(ENGLISH).sources(texts)]


def test_a_longer_report_overlaps_and_supports_a_shorter_one():
    short, longer = claims("Mill bridge closed, 12 hurt", "Police say Mill bridge is closed and 12 are hurt")
    assert short.overlaps(longer)
    assert longer.supports(short)
    assert not short.supports(claims("Mill bridge closed, 30 hurt")[0])


def test_a_denial_neither_overlaps_nor_supports():
    stated, denied = claims("Mill bridge has collapsed", "Mill bridge has not collapsed")
    assert not stated.overlaps(denied)
    assert not denied.supports(stated)


def test_a_negation_reaches_only_into_its_own_phrase():
    near, apart = claims("Mill bridge has not been closed", "Oh no! Mill bridge closed")
    assert near.negated_terms == set(hash_words(["closed"]).tolist())
    assert not apart.negated_terms


def test_terms_keep_their_order():
    assert claims("The bridge at 12 Mill")[0].terms() == hash_words(["bridge", "12", "mill"]).tolist()


def test_a_claim_survives_encoding():
    [claim] = claims("No water at 12 Elm Street since Mon…")
    for codec in msgspec.json, msgspec.msgpack:
        assert codec.decode(codec.encode(claim), type=Claim) == claim
