"""Every post and phone number here is fictional."""

import pytest

from building import Feed
from crisiswire_engine.briefing import Mark, Marks, NeedTracker
from crisiswire_engine.briefing.call_book import HELD_CALLS, SPARE_ROOM
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.reader import Classifier

CALL = "Family of five trapped on the roof at 12 Elm Street, need a boat. Call 555-010-4477"


class Stream:
    def __init__(self, *texts, classified=False):
        language = CHINESE if max(texts[0]) > "\u3400" else ENGLISH
        self.feed = Feed(language, Classifier.shipped(language) if classified else None)
        self.tracker, self.marks = NeedTracker(), []
        self.first = self.post(*texts)

    def post(self, *texts, **columns):
        batch = self.feed.batch(texts, **columns)
        self.tracker.update(batch)
        return batch

    def mark(self, seq, verdict):
        self.marks.append(Mark(len(self.marks), verdict, self.feed.archive.sources([seq])[0].claim))

    def report(self, limit=20):
        return self.tracker.report(self.feed.archive, Marks(self.marks), limit)

    def texts(self, limit=20):
        return [need.sources[0].post.text for need in self.report(limit).needs]


@pytest.mark.parametrize("classified", [False, True])
@pytest.mark.parametrize(
    ("text", "kinds", "place", "contacts"),
    [
        (CALL, "rescue", "12 Elm Street", ("555-010-4477",)),
        ("O- blood needed at Mercy Hospital, contact +1 555 010 2299", "blood", "Mercy Hospital", ("+1 555 010 2299",)),
        ("My mother is diabetic and we have run out of insulin", "medicine", "", ()),
        ("No food or water since Monday, 40 people at Hillside School, please help", "water", "Hillside School", ()),
        ("We need tents and blankets in Eastbank", "shelter", "Eastbank", ()),
        (
            "We need water and medicine. Location: behind the old mill. Thanks",
            "medicine water",
            "behind the old mill",
            (),
        ),
        ("SOS grandma stuck in the attic, 7 quarry lane", "rescue", "7 quarry lane", ()),
        ("Please help us, the water is rising fast", "rescue", "", ()),
        ("We are trapped under the rubble", "rescue", "", ()),
        ("Ana Reyes needs help, Eastbank, 09170000001", "rescue", "", ("09170000001",)),
        ("Two were rescued but my father is still trapped at 9 Mill Road", "rescue", "9 Mill Road", ()),
        (
            "Trapped at 9 Mill Road with a baby, if anyone has a boat call 5550104477",
            "rescue",
            "9 Mill Road",
            ("5550104477",),
        ),
        ("求救！青川县东河村有老人被困，电话13800000001", "rescue", "青川县东河村", ("13800000001",)),
        ("青川县人民医院急需O型血", "blood", "青川县人民医院", ()),
        ("【地址】东河村小学二楼【情况】断水两天，急需退烧药", "medicine water", "东河村小学二楼", ()),
        ("我们村缺帐篷和棉被，联系人王先生138 0000 0002", "shelter", "", ("138 0000 0002",)),
        ("东河村三人被困，还没有获救，求转发", "rescue", "东河村", ()),
    ],
)
def test_a_call_gives_its_kinds_place_and_contacts(text, kinds, place, contacts, classified):
    [need] = Stream(text, classified=classified).report().needs
    assert (" ".join(kind.name.lower() for kind in need.kinds), need.place, need.contacts) == (kinds, place, contacts)


@pytest.mark.parametrize(
    "text",
    [
        "If you need shelter, Hillside School is open. Call 555-010-4477",
        "We have spare blankets and water at 3 Mill Road, call 555-010-4477",
        "Offering rooms to families that need shelter, call 555-010-4477",
        "Officials say dozens are trapped as crews search the rubble",
        "Family trapped on the roof at 12 Elm Street has been rescued",
        "Victims need food and shelter. Donate $10 to the relief fund",
        "Praying for everyone trapped tonight",
        "We do not need blood at Mercy Hospital any more",
        "Blood is no longer needed at Mercy Hospital",
        "The post about a family trapped at 12 Elm Street is fake",
        "Stuck at school all day and I am bored",
        "我们可提供免费住宿，有需要的请联系13800000001",
        "消防指战员成功救出被困老人",
        "记者获悉，目前仍有群众被困",
        "灾区需要帐篷，请大家捐款",
        "为被困的人们祈祷",
        "东河村不需要饮用水了",
    ],
)
def test_offers_news_appeals_and_prayers_are_not_calls(text):
    assert Stream(text).report().total == 0


def test_calls_are_ranked_by_urgency():
    mild = "We need blankets in Eastbank"
    report = Stream(mild, CALL).report()
    assert [need.sources[0].post.text for need in report.needs] == [CALL, mild]
    assert 1 >= report.needs[0].urgency > report.needs[1].urgency > 0


def test_of_two_equal_calls_the_later_by_its_own_time_comes_first():
    stream = Stream("hello")
    stream.post(CALL, CALL.replace("Elm", "Oak"), times=[90_000, 0])
    assert stream.texts()[0] == CALL


def test_repeats_are_merged():
    stream = Stream(
        CALL,
        f"RT @ana: {CALL}",
        f"So scary, someone go! RT @ana: {CALL}",
        f"{CALL} #riverton",
        "RT @ana: Family of five trapped on the roof at 12 Elm Street, need a bo…",
        "Need a boat at 12 Elm Street, family trapped on roof. 555-010-4477",
    )
    report = stream.report()
    assert [(need.posts, need.authors, need.sources[0].post.text) for need in report.needs] == [(6, 6, CALL)]
    assert report.total == 1


@pytest.mark.parametrize(
    "other",
    [
        CALL.replace("Elm", "Oak"),
        CALL.replace("12", "14"),
        CALL.replace("4477", "9900"),
        CALL.replace("a boat", "insulin"),
    ],
)
def test_calls_that_differ_in_place_contact_or_need_stay_apart(other):
    assert sorted(Stream(CALL, other).texts()) == sorted([CALL, other])


def test_a_call_with_no_place_does_not_swallow_those_that_add_one():
    bare = "Elderly couple trapped in flooded house, need rescue boat"
    texts = Stream(bare, f"{bare}. Eastbank", f"{bare}. Westfield").texts()
    assert {f"{bare}. Eastbank", f"{bare}. Westfield"} <= set(texts)


def test_a_number_that_was_cut_short_is_no_contact():
    [need] = Stream("Blood needed at Mercy Hospital for a child, please call 5550104…").report().needs
    assert need.contacts == ()


@pytest.mark.parametrize("verdict", [Verdict.FALSE, Verdict.RESOLVED])
def test_a_marked_call_and_its_reposts_are_left_out_but_a_new_call_from_there_is_not(verdict):
    stream = Stream(CALL)
    stream.mark(0, verdict)
    new = "Baby needs insulin at 12 Elm Street. Call 555-010-4477"
    stream.post(f"RT @ana: {CALL}", f"Awful! {CALL}", new)
    assert stream.texts() == [new]
    assert stream.report().total == 1


def test_a_resolved_call_that_is_made_again_is_shown():
    stream = Stream(CALL)
    stream.mark(0, Verdict.RESOLVED)
    stream.post(again := CALL.replace("trapped", "still trapped"))
    assert stream.texts() == [again]


def test_a_verified_call_says_so():
    stream = Stream(CALL)
    stream.mark(0, Verdict.VERIFIED)
    assert stream.report().needs[0].verdict == Verdict.VERIFIED


def test_a_call_goes_only_with_its_last_post():
    stream = Stream(CALL)
    repost = stream.post(f"RT @ana: {CALL}")
    stream.tracker.evict(stream.first)
    assert [(need.posts, need.sources[0].post.seq) for need in stream.report().needs] == [(1, 1)]
    stream.tracker.evict(repost)
    assert stream.report().total == 0


def test_a_call_posted_once_outlasts_a_hundred_thousand_posts_and_milder_calls():
    stream = Stream(CALL)
    stream.post(*[f"We need blankets at camp {n}" if n % 10 == 0 else f"Rain again, day {n}" for n in range(100_000)])
    assert stream.texts()[0] == CALL
    assert HELD_CALLS <= stream.report().total < HELD_CALLS + SPARE_ROOM


def test_a_large_limit_gives_every_call():
    stream = Stream(*[f"We need water at {number} Elm Street" for number in range(1, 301)])
    assert len(stream.texts(limit=1000)) == stream.report().total == 300
    assert len(stream.texts(limit=5)) == 5


def test_a_long_essay_that_happens_to_have_the_words_is_no_call():
    assert (
        Stream("I walked past the school and thought about the town. " * 12 + "Many felt trapped").report().total == 0
    )


def test_an_offer_to_those_who_are_trapped_is_no_call():
    assert Stream("东河村饭店免费提供盒饭给受困群众，电话13800000001").report().total == 0
