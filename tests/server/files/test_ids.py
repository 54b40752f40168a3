"""Ids, whole and ruined. All posts are fictional."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def ids(read, *values):
    return [post.id for post in read("id;text\n" + "".join(f"{value};Post {n}\n" for n, value in enumerate(values)))]


@pytest.mark.parametrize(
    "value",
    ["4.81E+15", "4,81058E+15", "5E+15", "1.38e18", "4810580000000000", "1380242611781380000", "#####", "#N/A", "nan"],
)
def test_a_ruined_id_is_left_for_the_server_to_derive(read, value):
    assert ids(read, value, value) == ["", ""]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("12.0", "12"),
        ("1,234,567", "1234567"),
        ("'1380242611781386245'", "1380242611781386245"),
        ('="1380242611781386245"', "1380242611781386245"),
        ("1380242611781386245.0", "1380242611781386245"),
        ("12e45678", "12e45678"),
        ("007", "007"),
    ],
)
def test_a_whole_id_is_kept(read, value, expected):
    assert ids(read, value) == [expected]


def test_a_round_id_among_whole_ones_is_kept_for_one_post(read):
    round_id, whole = "4810581234567890", "4810581234567891"
    assert ids(read, round_id, whole, round_id, "4810580000000000") == [round_id, whole, "", ""]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 300), st.sampled_from(["Help", "Shut"])), unique_by=lambda post: post[0]),
    st.sampled_from(["{:.2E}".format, lambda id: str(id)[:15] + "0000", lambda id: f"{float(id):.1f}", float]),
)
def test_distinct_posts_stay_distinct_whatever_became_of_their_ids(read, posts, ruin):
    content = "id,text\n" + "".join(f"{ruin(1380242611781386245 + offset)},{text}\n" for offset, text in posts)
    identities = [post.id or post.text for post in read(content)]
    assert len(set(identities)) == len(posts)
    assert [post.id or post.text for post in read("A title\n" + content)] == identities
