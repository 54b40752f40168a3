"""A first estimate of urgency, from a post's category and wording, for the many posts that have no such label."""

import re
from collections.abc import Sequence

import numpy as np

from crisiswire_engine.kernel import Floats
from crisiswire_engine.labels import Category
from crisiswire_engine.reader.weights import CATEGORIES, SITUATIONAL

BY_CATEGORY = {
    Category.AFFECTED_PEOPLE: 0.35,
    Category.INFRASTRUCTURE: 0.3,
    Category.CAUTION_AND_ADVICE: 0.4,
    Category.AID: 0.15,
    Category.SYMPATHY: 0.02,
    Category.OTHER_INFORMATION: 0.15,
    Category.UNRELATED: 0.0,
}

# Each cue closes its share of the gap to 1.
CUES = (
    (
        0.6,
        re.compile(
            r"\b(?:sos|trapped|stranded|(?:needs?|needing) (?:rescue|help|blood|water|food|medic\w+|shelter)|"
            r"(?:urgently|blood|rescue|help) (?:needed|required)|(?:please|pls|plz) (?:send|rescue))\b|"
            r"求救|救命|求助|急需|急缺|被困|告急|(?:请求|等待|需要)(?:救援|支援)"
        ),
    ),
    (
        0.3,
        re.compile(
            r"\b(?:evacuat\w+|warnings?|alerts?|take (?:cover|shelter)|higher ground|lock ?down|stay away|avoid|"
            r"missing|active shooter|state of emergency)\b|撤离|疏散|预警|警报|失联|失踪|决堤|泄洪"
        ),
    ),
    (
        0.15,
        re.compile(r"\b(?:urgent\w*|immediate\w*|asap|breaking|right now|just in|ongoing)\b|紧急|立即|马上|突发|快讯"),
    ),
)


def estimate_urgency(folded_texts: Sequence[str], targets: Floats) -> Floats:
    """NaN where nothing is known of a post. What is not situational is not urgent, whatever its words."""
    priors = np.array([BY_CATEGORY[category] for category in sorted(BY_CATEGORY)], np.float32)
    calm = 1 - np.nan_to_num(targets[:, CATEGORIES] @ priors, nan=BY_CATEGORY[Category.OTHER_INFORMATION])
    for share, cue in CUES:
        calm *= 1 - share * np.array([bool(cue.search(text)) for text in folded_texts])
    urgency: Floats = (1 - calm) * targets[:, SITUATIONAL]
    return urgency
