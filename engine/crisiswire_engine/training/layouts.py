"""Reads the labels of a row in our own layout, or in that of a public data set."""

import re
from collections.abc import Mapping

from crisiswire_engine.labels import Category
from crisiswire_engine.training.examples import Example

TEXT_COLUMNS = ("text", "tweet_text", "tweet")
ID_COLUMNS = ("id", "tweet_id")
SITUATIONAL_COLUMNS = ("situational", "informativeness")
CATEGORY_COLUMNS = ("category", "type", "information_type", "class_label", "choose_one_category", "label", "on_topic")
URGENCY_COLUMNS = ("urgency", "priority")

# Each starts with our own name. Those of CrisisLex, CrisisNLP, HumAID and CrisisNLP-C follow.
_NAMES = {
    Category.AFFECTED_PEOPLE: """affected_people affected_individuals affected_individual injured_or_dead_people
        missing_trapped_or_found_people missing_or_found_people displaced_people_and_evacuations deaths_reports
        injured_and_dead people_missing_or_found displaced_people casualties_and_damage
        伤者或死者 受灾人员 失踪人员_被困人员或被发现人员""",
    Category.INFRASTRUCTURE: """infrastructure infrastructure_and_utilities infrastructure_and_utilities_damage
        infrastructure_and_utility_damage vehicle_damage infrastructure_damage damage physical_landslide
        公共基础设施损坏 车辆损坏 灾害损失评估""",
    Category.CAUTION_AND_ADVICE: "caution_and_advice prevention 提醒与建议",
    Category.AID: """aid donations_and_volunteering donation_needs_or_offers_or_volunteering_services
        donation_needs_or_offers rescue_volunteering_or_donation_effort requests_or_urgent_needs
        money donations_of_money shelter_and_supplies volunteer_or_professional_services response_efforts
        donations_of_supplies_and_or_volunteer_work humanitarian_aid_provided needs_of_those_affected urgent_needs
        requests_for_help_needs animal_management
        救援活动 志愿活动与捐赠活动""",
    Category.SYMPATHY: """sympathy sympathy_and_support sympathy_and_emotional_support praying personal personal_only
        personal_updates personal_updates_sympathy_support 慰问与情感支持""",
    Category.OTHER_INFORMATION: """other_information other_useful_information other_relevant_information
        other_relevant information_source traditional_media non_government
        disease_signs_or_symptoms disease_transmission treatment 其他相关信息 环境影响 心理健康恢复""",
    Category.UNRELATED: """unrelated not_related not_related_or_irrelevant not_humanitarian off_topic not_relevant
        not_related_to_crisis not_physical_landslide""",
}
_NO_LABEL = dict.fromkeys(["", "unspecified", "not_labeled", "not_applicable", "dont_know_cant_judge", "unknown"])
_CATEGORIES = {name: category for category, names in _NAMES.items() for name in names.split()}
_CATEGORIES_OR_NONE = _CATEGORIES | _NO_LABEL | {"on_topic": None}
_SITUATIONAL = {
    **dict.fromkeys(["true", "yes", "1", "1_0", "situational", "related_and_informative", "informative"], True),
    **dict.fromkeys(
        ["false", "no", "0", "0_0", "non_situational", "related_but_not_informative", "not_related", "not_informative"],
        False,
    ),
    **_NO_LABEL,
}
_URGENCIES = {"low": 0.0, "medium": 0.25, "high": 0.75, "critical": 1.0, "false": 0.0, "true": 1.0, **_NO_LABEL}

# The Henan rescue set types its posts as asking for help, offering it, or neither, and then by what is asked for.
_ASKS, _OFFERS, _NEITHER, _ASKS_FOR_THINGS = "求救", "帮助", "其他", "求救_招"


def example_from(fields: Mapping[str, object], event: str) -> Example:
    """The row's own `event`, if it has one, comes before the one given. An unknown label is an error."""
    columns = {_name(column): "" if value is None else str(value) for column, value in fields.items()}
    if not any(column in columns for column in TEXT_COLUMNS):
        raise ValueError(f"no column of text: name one {' or '.join(TEXT_COLUMNS)}")

    def first(names: tuple[str, ...]) -> str:
        return next((columns[name] for name in names if columns.get(name)), "")

    if _name(columns.get("on_topic", "")) in ("true", "false"):
        columns["on_topic"] = "on_topic" if _name(columns["on_topic"]) == "true" else "off_topic"
    kind, stated = _name(first(CATEGORY_COLUMNS)).removeprefix("category_"), _name(first(SITUATIONAL_COLUMNS))
    if not stated and kind not in _CATEGORIES_OR_NONE and kind in _SITUATIONAL and not columns.get("category"):
        kind, stated = "", kind  # CrisisNLP's volunteers said of some events only whether a post informs.
    if stated not in _SITUATIONAL:
        raise ValueError(
            f"{first(SITUATIONAL_COLUMNS)[:40]!r} does not say if a post is situational: use true or false"
        )
    situational, urgency = _SITUATIONAL[stated], _urgency(first(URGENCY_COLUMNS))
    category: Category | None
    if kind.split("_")[0] in (_ASKS, _OFFERS, _NEITHER):
        aid = kind.startswith((_OFFERS, _ASKS_FOR_THINGS))
        category = None if kind == _NEITHER else Category.AID if aid else Category.AFFECTED_PEOPLE
        urgency = float(kind.startswith(_ASKS)) if urgency is None else urgency
    elif kind in _CATEGORIES_OR_NONE:
        category = Category.UNRELATED if _name(columns.get("informativeness", "")) == "not_related" else None
        category = category or _CATEGORIES_OR_NONE[kind]
    else:
        ours = ", ".join(category.name.lower() for category in _NAMES)
        raise ValueError(f"unknown category {first(CATEGORY_COLUMNS)[:40]!r}: use one of {ours}")
    if kind in ("requests_or_urgent_needs", "urgent_needs", "requests_for_help_needs") and urgency is None:
        urgency = 1.0
    # As in DCBRTS's Tables 2 and 3, the category decides, unless people said otherwise of this very post.
    if category and (situational is None or (situational and not columns.get("situational"))):
        situational = category not in (Category.SYMPATHY, Category.UNRELATED)
    return Example(
        first(TEXT_COLUMNS),
        columns.get("event") or event,
        situational,
        category,
        urgency,
        scored=kind != "off_topic",
        id=first(ID_COLUMNS).strip("' "),
        time=columns.get("time", ""),
    )


def _name(text: str) -> str:
    return re.sub(r"(?!^-)[\W_]+", "_", text.strip().lower().replace("'", "")).strip("_")


def _urgency(value: str) -> float | None:
    if _name(value) in _URGENCIES:
        return _URGENCIES[_name(value)]
    if not re.fullmatch(r"0|0?\.\d+|1(?:\.0*)?", value.strip()):
        raise ValueError(f"unknown urgency {value[:40]!r}: use low, medium, high, critical or a number from 0 to 1")
    return float(value)
