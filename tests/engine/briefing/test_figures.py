"""Every post here is fictional."""

import pytest

from building import Feed
from crisiswire_engine.briefing import FigureKind, FigureTracker, Mark, Marks
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lang import CHINESE, ENGLISH

WORDINGS = {
    ENGLISH: [
        "Riverton flood: {} dead",
        "Flood in Riverton kills {}",
        "{} people killed as flood hits Riverton",
        "Riverton flood death toll stands at {}",
        "Riverton mourns, {} people died in the flood",
    ],
    CHINESE: [
        "青川洪水已致{}人死亡",
        "青川洪水造成{}人遇难",
        "青川洪水死亡人数为{}人",
        "青川暴雨致{}人身亡",
        "青川洪灾{}人罹难",
    ],
}
CHAT = {ENGLISH: "Water is high all over Riverton, the flood is awful", CHINESE: "青川洪水太大了"}
both = pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])


class Stream:
    def __init__(self, language=ENGLISH, chat=20):
        self.language, self.feed, self.tracker, self.marks = language, Feed(language), FigureTracker(), []
        self.post(*[CHAT[language]] * chat)

    def post(self, *texts, **columns):
        batch = self.feed.batch(texts, **columns)
        self.tracker.update(batch)
        return batch

    def toll(self, value, voices=3, **columns):
        return self.post(*[wording.format(value) for wording in WORDINGS[self.language][:voices]], **columns)

    def mark(self, batch, verdict):
        for source in self.feed.archive.sources(batch.seqs.tolist()):
            self.marks.append(Mark(len(self.marks), verdict, source.claim))

    def report(self):
        return self.tracker.report(self.feed.archive, Marks(self.marks))

    def dead(self):
        return [figure for figure in self.report().figures if figure.kind == FigureKind.DEAD]

    def values(self):
        return [figure.value for figure in self.dead()]

    def superseded(self, text):
        return not self.report().not_superseded(self.feed.sources([text]))


@both
def test_no_evidence_gives_no_figure(language):
    assert Stream(language).report().figures == []
    assert Stream(language, chat=0).report().figures == []


@both
def test_one_report_is_enough_for_a_first_figure(language):
    stream = Stream(language, chat=0)
    stream.toll(7, voices=1)
    assert stream.values() == [7]


@both
def test_a_rising_toll_has_its_history_and_sources(language):
    stream = Stream(language)
    for value in 4, 12, 30, 46:
        stream.toll(value)
    [figure] = stream.dead()
    assert [step.value for step in figure.history] == [4, 12, 30, 46]
    assert all(str(step.value) in step.source.post.text for step in figure.history)
    assert (figure.value, figure.posts, figure.authors, figure.conflicting) == (46, 3, 3, False)
    assert len(figure.sources) == 3
    assert all("46" in source.post.text for source in figure.sources)


def test_copies_and_one_author_s_rewordings_are_not_independent():
    stream = Stream()
    stream.toll(12, authors=["desk"] * 3)
    stream.post(*["RT @desk: Riverton flood: 12 dead"] * 40)
    [figure] = stream.dead()
    assert (figure.posts, figure.authors) == (43, 1)


def test_the_qualifier_is_kept():
    stream = Stream()
    stream.post("At least 1,200 dead in Riverton flood")
    assert [(figure.qualifier, figure.value) for figure in stream.dead()] == [("at least", 1200)]


@both
def test_an_old_toll_that_goes_round_again_stays_old(language):
    stream = Stream(language)
    stream.toll(9, voices=2)
    stream.toll(16)
    for _ in range(40):
        stream.toll(9, voices=5)
    stream.post(*[f"{WORDINGS[language][0].format(9)} ({number}x)" for number in range(100)])
    assert stream.values() == [16]


@both
@pytest.mark.parametrize("copies", [1, 200])
def test_one_wild_number_is_not_the_headline_however_often_copied(language, copies):
    stream = Stream(language)
    stream.toll(12)
    wild = WORDINGS[language][0].format(5000)
    stream.post(*[wild] * copies)
    assert stream.values() == [12]
    assert stream.superseded(wild)


@both
def test_a_wild_first_report_gives_way_and_leaves_no_history(language):
    stream = Stream(language)
    stream.toll(5000, voices=1)
    stream.toll(12)
    [figure] = stream.dead()
    assert [step.value for step in figure.history] == [12]


@both
def test_a_real_leap_is_followed(language):
    stream = Stream(language)
    stream.toll(12)
    stream.toll(900, voices=4)
    assert stream.values() == [900]


def test_a_fast_toll_that_no_two_report_alike_is_followed():
    stream = Stream()
    stream.toll(2)
    for value in 230, 254, 270, 325, 331:
        stream.toll(value, voices=1)
    assert stream.values()[0] == 331


def test_reports_that_are_all_worded_alike_still_move_the_toll():
    stream = Stream()
    for value in 3, 12, 46:
        stream.post(*[f"Riverton flood: {value} dead"] * 5)
    assert stream.values() == [46]


@pytest.mark.parametrize(
    ("language", "correction"),
    [
        (ENGLISH, "Officials revise Riverton flood death toll down to 24"),
        (ENGLISH, "Coroner: 24 dead in Riverton, not 51"),
        (ENGLISH, "Correction from the police. Riverton flood killed 24 people"),
        (CHINESE, "官方通报：青川洪水死亡人数更正为24人"),
        (CHINESE, "【更正】指挥部通报青川洪水造成24人死亡，此前的51人有误"),
    ],
)
def test_a_real_correction_lowers_the_toll_for_good(language, correction):
    stream = Stream(language)
    stream.toll(24)
    stream.toll(51)
    stream.post(correction)
    stream.toll(51, voices=5)
    [figure] = stream.dead()
    assert [step.value for step in figure.history] == [24, 51, 24]
    assert stream.superseded(WORDINGS[language][0].format(51))
    assert not stream.superseded(correction)


def test_one_unattributed_correction_is_shown_as_a_conflict():
    stream = Stream()
    stream.toll(51, voices=5)
    stream.post("Riverton death toll revised to 20")
    assert [(figure.value, figure.conflicting) for figure in stream.dead()] == [(51, False), (20, True)]


@both
def test_a_lower_toll_that_everyone_now_gives_replaces_an_early_guess(language):
    stream = Stream(language)
    stream.toll(60, voices=2)
    stream.toll(14, voices=5)
    assert stream.values() == [14]


@both
def test_reports_that_disagree_are_shown_as_conflicting(language):
    stream = Stream(language)
    stream.toll(30, voices=5)
    stream.toll(55, voices=1)
    assert [(figure.value, figure.conflicting) for figure in stream.dead()] == [(30, False), (55, True)]


def test_the_missing_may_fall_without_a_correction():
    stream = Stream()
    stream.post("80 missing in Riverton", "Riverton flood leaves 80 people missing")
    stream.post("40 still missing in Riverton", "Riverton search goes on, 40 people unaccounted for")
    assert stream.report().figures[0].value == 40


@pytest.mark.parametrize(
    ("language", "posts"),
    [
        (ENGLISH, ["5 dead in Eastbank", "Flood kills 5 in Eastbank", "Police: 5 people died in Eastbank"]),
        (ENGLISH, ["Peru quake kills 25", "25 dead in Peru earthquake", "Quake death toll rises to 25"]),
        (ENGLISH, ["Lakeland flood kills 25", "25 dead in Lakeland", "Lakeland flood death toll rises to 25"]),
        (CHINESE, ["东河镇5人死亡", "东河镇已有5人遇难", "警方通报东河镇5人身亡"]),
        (CHINESE, ["秘鲁地震致25人死亡", "秘鲁地震造成25人遇难", "秘鲁地震死亡人数升至25人"]),
    ],
)
def test_one_town_or_another_event_is_neither_the_headline_nor_silenced(language, posts):
    stream = Stream(language)
    stream.toll(20)
    stream.post(*posts)
    assert stream.values() == [20]
    assert not any(map(stream.superseded, posts))


def test_another_event_s_toll_alone_gives_no_figure():
    stream = Stream()
    stream.post("Peru quake kills 200", "200 dead in Peru earthquake", "Peru earthquake toll hits 200")
    assert stream.values() == []


def test_a_town_s_count_is_a_floor_until_there_is_a_total():
    stream = Stream()
    stream.post("Riverton flood leaves 5 dead in Eastbank")
    assert [(figure.qualifier, figure.value) for figure in stream.dead()] == [("at least", 5)]


def test_a_value_that_is_officially_denied_is_withdrawn():
    stream = Stream()
    stream.toll(20)
    stream.post("Riverton flood toll rises to 30")
    stream.post("Police deny that 30 people died in Riverton")
    assert stream.values() == [20]


@both
def test_an_outdated_toll_is_superseded_and_the_current_one_is_not(language):
    stream = Stream(language)
    stream.toll(9)
    stream.toll(16)
    assert stream.superseded(WORDINGS[language][3].format(9))
    assert not stream.superseded(WORDINGS[language][3].format(16))
    assert not stream.superseded(CHAT[language])


@both
def test_late_posts_land_at_their_own_time(language):
    stream = Stream(language)
    stream.toll(46, times=[300] * 3)
    stream.toll(30, voices=5, times=[100] * 5)
    [figure] = stream.dead()
    assert [step.value for step in figure.history] == [30, 46]


@both
def test_false_posts_do_not_count_until_the_mark_is_undone(language):
    stream = Stream(language)
    stream.toll(12)
    stream.mark(stream.toll(25), Verdict.FALSE)
    stream.toll(25)
    assert stream.values() == [12]
    stream.marks.clear()
    assert stream.values() == [25]


@both
def test_a_verified_report_outweighs_the_crowd(language):
    stream = Stream(language)
    stream.toll(60)
    stream.mark(stream.toll(14, voices=1), Verdict.VERIFIED)
    assert (stream.dead()[0].value, stream.dead()[0].verdict) == (14, Verdict.VERIFIED)


def test_a_verified_toll_can_still_rise():
    stream = Stream()
    stream.mark(stream.toll(14, voices=1), Verdict.VERIFIED)
    stream.toll(20)
    assert stream.values()[0] == 20


@both
@pytest.mark.parametrize("evicted", [True, False])
def test_deleted_posts_leave_the_figures(language, evicted):
    stream = Stream(language)
    stream.toll(12)
    deleted = stream.toll(25)
    for seq in deleted.seqs.tolist():
        del stream.feed.posts[seq]
    if evicted:
        stream.tracker.evict(deleted)
    assert stream.values() == [12]


def test_both_languages_feed_one_figure():
    stream = Stream()
    stream.toll(12)
    stream.feed.language = stream.language = CHINESE
    stream.toll(20)
    [figure] = stream.dead()
    assert [step.value for step in figure.history] == [12, 20]


def test_the_headline_survives_a_flood_of_junk_numbers_in_bounded_state():
    stream = Stream()
    stream.toll(400, voices=5)
    stream.post(*[f"Lakeland flood kills {value}" for value in range(1, 300)], *[CHAT[ENGLISH]] * 5000)
    assert stream.values() == [400]
    assert stream.tracker.state()["en.tallies"].nbytes < 20_000


@pytest.mark.parametrize("other", ["Lakeland flood", "Lakeland quake"])
@pytest.mark.parametrize("value", [4, 300])
def test_of_two_large_events_each_keeps_its_own_toll(other, value):
    stream = Stream()
    stream.toll(20)
    posts = [f"{other}: {value} dead", f"{other} kills {value}", f"{other} death toll rises to {value}"]
    stream.post(*posts, *[f"Thinking of the {other} tonight"] * 15)
    assert stream.values() == [20]
    assert not any(map(stream.superseded, posts))


def test_an_event_s_second_name_counts_too():
    stream = Stream()
    stream.post(*["Typhoon Orla is here"] * 10, "Riverton flood: 20 dead")
    stream.post("Typhoon Orla kills 30 #Riverton", "Typhoon Orla death toll rises to 35")
    assert stream.values() == [35]


def test_an_old_toll_is_superseded_though_its_source_has_a_year_in_its_name():
    stream = Stream()
    stream.toll(9)
    stream.toll(16)
    assert stream.superseded("Newswire 2010: Flood in Riverton kills 9")
    assert not stream.superseded("In 2010 the Eastbank earthquake killed 9")


def test_a_falling_tree_is_no_correction():
    stream = Stream()
    stream.toll(20)
    stream.post("Police say a tree fell in the storm, 2 dead")
    assert stream.values() == [20]


def test_a_hashtag_names_its_place_and_its_hazard():
    stream = Stream()
    stream.toll(20)
    assert stream.superseded("11 killed in #RivertonFloods")
    assert not stream.superseded("11 killed in #RivertonQuake")


def test_a_higher_rumour_is_superseded_once_it_has_faded():
    stream = Stream()
    stream.toll(30, voices=5)
    stream.post(rumour := "Riverton flood: 55 dead")
    assert not stream.superseded(rumour)
    stream.post(*[f"Witness {number} says Riverton lost 30 lives, 30 dead" for number in range(10)])
    assert stream.values() == [30]
    assert stream.superseded(rumour)


@pytest.mark.parametrize(
    ("chat", "text", "shown"),
    [
        (20, "Riverton flood: 2 injured", [2]),
        (600, "Riverton flood: 2 injured", []),
        (600, "Riverton flood: 2 injured, officials say", [2]),
    ],
)
def test_one_persons_count_is_no_total_in_a_busy_stream(chat, text, shown):
    stream = Stream(chat=chat)
    stream.post(text)
    assert [figure.value for figure in stream.report().figures] == shown
