"""What is believed of the counts that the reader finds. The posts are fictional."""

import random

import pytest

from crisiswire_engine import snapshot
from crisiswire_engine.facts.marks import Mark, Marks
from crisiswire_engine.facts.reposts import wording_of
from crisiswire_engine.labels import Standing, Tag, Verdict
from crisiswire_engine.report.briefing import Query
from scripted import Scripted, at

DEAD, INJURED, MISSING, TRAPPED, EVACUATED = (Tag(number) for number in range(1, 6))
WAYS = "police say|reports say|so far|we hear|radio says|it seems|tonight|sadly|latest|update|now|per medics".split("|")


def said(count, *, by, hours=0, place="{p=Brannock}", head="2", kind="D"):
    """One report from each author in `by`, a minute apart and each in other words."""
    return [
        f"{hours + i / 60} {author} {head} {place} flood: {{{kind}={count}}} people, {WAYS[i % 12]} {author}{hours}"
        for i, author in enumerate(by)
    ]


FIVE_SAY_20 = said(20, by="abcde")


def mark(stream, seq, verdict):
    stream.ledger.marks = Marks([Mark(1, verdict, (wording_of(stream.archive.doc(seq)),))])


def test_a_figure_has_its_time_standing_source_place_and_posts():
    stream = Scripted("0 a 2 At least {Dc=1,200} dead in {p=Nepal} quake, {by=health ministry} says")
    figure = stream.figure(DEAD)
    assert (figure.value, figure.qualifier, figure.standing) == (1200, "at least", Standing.CONFIRMED)
    assert (figure.attribution, figure.place.place.name, figure.alone) == ("health ministry", "Nepal", True)
    assert [doc.post.time for doc in figure.statement.docs] == [at(0)]


def test_a_lone_plausible_rise_is_shown_as_alone_with_its_history():
    figure = Scripted(*FIVE_SAY_20, *said(26, by="x", hours=1)).figure(DEAD)
    assert (figure.value, figure.alone, [step.value for step in figure.history]) == (26, True, [20, 26])


@pytest.mark.parametrize(
    "attack",
    [
        said(90_000, by="xxx", hours=1),
        [line for step in range(1, 12) for line in said(int(25 * 1.45**step), by="x", hours=1 + step / 10)],
        said(2, by="xxxxx", hours=1, head="2r"),
        said(5, by="x", hours=900_000, head="2r"),
        [f"1 x 2 RT @desk{i}: {{p=Brannock}} flood leaves {{D=700}} dead {WAYS[i]}" for i in range(6)],
        [f"1 fan{i} 2 RT @desk: {{p=Brannock}} flood leaves {{D=700}} dead {WAYS[i]}" for i in range(6)],
        [f"1 fan{i} 2 {{p=Brannock}} flood leaves {{D=700}} dead" for i in range(50)],
    ],
    ids=["leap", "creep", "correction", "future", "forged retweets", "retweets", "copies"],
)
def test_one_voice_cannot_move_what_several_report(attack):
    stream = Scripted(*FIVE_SAY_20, *attack)
    assert stream.value(DEAD) == 20
    assert stream.say(*said(31, by="fgh", hours=4)).value(DEAD) == 31


def test_a_file_that_runs_from_newest_to_oldest_has_the_same_history():
    lines = [*said(7, by="a"), *said(12, by="b", hours=2), *said(19, by="c", hours=4)]
    assert [step.value for step in Scripted(*reversed(lines)).figure(DEAD).history] == [7, 12, 19]


def test_counts_of_an_earlier_year_are_history():
    assert Scripted("0 a 2 The 1987 {p=Brannock} flood killed {D=300} people").value(DEAD) is None
    assert Scripted("0 a 2 Worst {p=Brannock} flood since 1987 kills {D=12} people").value(DEAD) == 12


def test_a_much_discussed_place_within_another_does_not_hold_back_the_total():
    local = ["0 p 2 Flood at {p=Ostley} in {p=Brannock}, {I=15} hurt", *said(15, by="qr", place="{p=Ostley}", kind="I")]
    assert Scripted(*said(90, by="a"), *local, *said(2400, by="b", hours=2, kind="I")).value(INJURED) == 2400


def test_a_count_for_several_places_is_not_the_last_ones():
    assert Scripted("0 a 2 Floods in {p=Ostley} and {p=Brannock} kill {D=14} people").figure(DEAD).place is None


def test_a_multiplier_that_the_reader_left_out_still_counts():
    assert Scripted("0 a 2 {p=Brannock} flood: {E=40}K evacuated").value(EVACUATED) == 40_000
    assert Scripted("0 a 2 {p=青岚}洪水转移{E=12}余万人").value(EVACUATED) == 120_000


def test_people_ordered_out_are_evacuated_but_a_plan_is_not():
    figure = Scripted("0 a 2 {Ew=9,000} ordered to leave {p=Brannock} as flood nears").figure(EVACUATED)
    assert (figure.value, figure.qualifier) == (9000, "up to")
    assert Scripted("0 a 2 {Ew=9,000} may have to leave {p=Brannock} as flood nears").value(EVACUATED) is None


def test_the_missing_who_are_found_dead_are_not_counted_twice():
    assert Scripted(*said(11, by="ab", kind="M"), *said(11, by="cd", hours=3)).value(MISSING) is None


def test_a_sum_over_several_disasters_is_no_toll():
    both = "1 b 2 {p=Brannock} flood kills {D=4} people. The one last spring killed {Dp=15} there"
    assert Scripted(*said(4, by="a"), both, *said(19, by="xyz", hours=2)).value(DEAD) == 4
    assert Scripted("0 a 2 {p=青岚}一个月三起煤矿事故，{D=40}人死亡").value(DEAD) is None
    rise = "1 b 2 {p=Brannock} flood toll is up from {Dp=4} to {D=15} people"
    assert Scripted(*said(4, by="a"), rise, *said(19, by="xyz", hours=2)).value(DEAD) == 19


def test_a_full_report_outranks_counts_of_the_injured_alone():
    sites = said(9, by="pqr", kind="I")
    assert Scripted(*sites, "5 a 2 {p=Brannock} flood: {D=60} dead, {I=300} hurt").value(INJURED) == 300
    assert Scripted(*sites, "5 a 2 {p=Brannock} flood: {D=60} dead, {I=9000} hurt").value(INJURED) == 9


def test_hashtags_of_several_places_give_a_count_none():
    assert Scripted("0 a 2 Flood kills {D=14} people #{p=Ostley} #{p=Brannock}").figure(DEAD).place is None


def test_a_high_value_that_a_busy_event_ignores_is_dropped():
    lower = [line for i in range(60) for line in said(10 + i % 3, by=[f"a{i}"], hours=i / 20)]
    high = said(24, by="xyz", hours=2.2)
    assert Scripted(*lower[:45], *high).value(DEAD) == 24
    assert Scripted(*lower[:45], *high, *lower[45:]).value(DEAD) == 12


def test_a_leap_stands_once_several_report_it_or_time_has_passed():
    assert Scripted(*FIVE_SAY_20, *said(400, by="xyz", hours=1)).value(DEAD) == 400
    assert Scripted(*FIVE_SAY_20, *said(70, by="x", hours=48)).value(DEAD) == 70


def test_old_tolls_that_go_round_again_do_not_lower_it():
    assert Scripted(*FIVE_SAY_20, *said(45, by="fgh", hours=2), *said(20, by="ijklm", hours=3)).value(DEAD) == 45


def test_a_correction_by_several_lowers_it():
    assert Scripted(*FIVE_SAY_20, *said(9, by="fghi", hours=5, head="2r")).value(DEAD) == 9


def test_a_part_never_replaces_its_whole_and_is_listed_under_it():
    parts = [f"1 p{i} 2 {{D=6}} dead in {{p=Ostley}}, {WAYS[i]} #BrannockFlood" for i in range(8)]
    stream = Scripted(*(f"{line} #BrannockFlood" for line in said(300, by="abcdefghi")), *parts)
    (report,) = stream.briefing(Query()).reports
    assert [figure.value for figure in report.figures] == [300]
    assert [(figure.place.text, figure.value) for figure in report.place_figures] == [("Ostley", 6)]


@pytest.mark.parametrize("kind", ["Dw", "Dp", "Dx", "Ds"])
def test_forecasts_history_denials_and_subgroups_are_not_totals(kind):
    assert Scripted(*said(25, by="xyz", kind=kind)).value(DEAD) is None
    assert Scripted(*FIVE_SAY_20, *said(25, by="xy", kind=kind), *said(25, by="z", hours=1)).value(DEAD) == 20


def test_a_count_replaces_a_fear():
    stream = Scripted(*said(5000, by="abcd", kind="Df"))
    assert (stream.value(DEAD), stream.figure(DEAD).qualifier) == (5000, "feared")
    assert stream.say(*said(800, by="e", hours=30, kind="Dc")).value(DEAD) == 800


def test_the_missing_fall_end_and_go_out_of_date():
    stream = Scripted(*said(300, by="abc", kind="M"), *said(120, by="d", hours=30, kind="M"))
    assert stream.value(MISSING) == 120
    assert stream.say("40 e 2m Everyone missing in the {p=Brannock} flood is found").value(MISSING) is None
    forgotten = Scripted(*said(300, by="abc", kind="T"), *said(20, by="de", hours=72))
    assert (forgotten.value(TRAPPED), forgotten.value(TRAPPED, until=at(1))) == (None, 300)


def test_one_late_post_does_not_age_the_figures():
    assert Scripted(*said(40, by="abc", kind="M"), *said(3, by="x", hours=900_000)).value(MISSING) == 40


@pytest.mark.parametrize(
    "text",
    [
        "{p=Brannock} flood toll now {D=12}…",
        "{p=Brannock} flood kills {D=dozens}",
        "{p=青岚}洪水死亡{D=12} ...展开全文",
    ],
)
def test_vague_and_cut_off_numbers_are_no_figures(text):
    assert Scripted(f"0 a 2 {text}").value(DEAD) is None


def test_a_range_gives_its_lower_end_but_a_rise_its_new_value():
    figure = Scripted("0 a 2 {D=60} to {D=70} dead in {p=Brannock} flood").figure(DEAD)
    assert (figure.value, figure.qualifier) == (60, "at least")
    assert Scripted("0 a 2 {p=Brannock} flood toll up from {D=60} to {D=70} today").value(DEAD) == 70


def test_a_trusted_author_outweighs_the_crowd():
    stream = Scripted(*said(90, by="abcde"), *said(14, by=["agency"], hours=1), trusted=["agency"])
    assert (stream.value(DEAD), stream.figure(DEAD).trusted) == (14, True)
    assert stream.say(*said(500, by="fghij", hours=2)).value(DEAD) == 14


def test_a_verified_figure_outlasts_junk_and_yields_to_later_reports_by_several():
    stream = Scripted(*said(20, by="a"))
    mark(stream, 0, Verdict.VERIFIED)
    stream.say(*(line for i in range(150) for line in said(int(100 * 1.1**i) % 10**8, by=[f"j{i}"], hours=1)))
    assert stream.value(DEAD) == 20
    assert stream.say(*said(27, by="bcd", hours=6)).value(DEAD) == 27


def test_a_false_mark_and_a_deletion_take_a_value_out_of_history():
    for take_out in (lambda stream: mark(stream, 5, Verdict.FALSE)), (lambda stream: stream.delete([5])):
        stream = Scripted(*FIVE_SAY_20, *said(26, by="x", hours=1))
        take_out(stream)
        assert [step.value for step in stream.figure(DEAD).history] == [20]


def test_a_copy_keeps_the_figure_of_a_deleted_post():
    stream = Scripted("0 a 2 {p=Brannock} flood kills {D=9}", "1 b 2 {p=Brannock} flood kills {D=9}")
    stream.delete([0])
    assert [doc.post.seq for doc in stream.figure(DEAD).statement.docs] == [1]


def random_posts(rng, count):
    lines = []
    for i in range(count):
        kind, value = rng.choice(["D", "D", "Df", "I", "M", "E", "Ds"]), rng.choice([3, 8, 20, 21, 45, 300])
        lines += said(value, by=[f"a{rng.randrange(30)}"], hours=i / 3, kind=kind, head=rng.choice(["2", "2", "2r"]))
    return lines


def figures(stream):
    return [(f.kind, f.value, [step.value for step in f.history]) for f in stream.briefing(Query()).figures]


@pytest.mark.parametrize("seed", range(3))
def test_after_deletions_the_figures_are_those_of_the_posts_that_remain(seed):
    rng = random.Random(seed)
    lines = random_posts(rng, 300)
    gone = set(rng.sample(range(300), 100))
    stream = Scripted(*lines)
    stream.delete(gone)
    assert figures(stream) == figures(Scripted(*(line for seq, line in enumerate(lines) if seq not in gone))) != []


@pytest.mark.parametrize("seed", range(3))
def test_history_only_grows_whatever_the_restarts(seed):
    lines, stream, shown = random_posts(random.Random(seed), 120), Scripted(), []
    for start in range(0, 120, 15):
        stream.say(*lines[start : start + 15])
        stream.ledger.restore(snapshot.decode(snapshot.encode(stream.ledger.state())))
        if figure := stream.figure(DEAD):
            history = [step.value for step in figure.history]
            assert (history[: len(shown)], history[-1]) == (shown, figure.value)
            shown = history
    assert figures(stream) == figures(Scripted(*lines))
