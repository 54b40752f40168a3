"""The part of a report that a line belongs in."""

from crisiswire_engine.labels import COUNTS, FACILITIES, Category, Flag, Standing, Tag
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Section

BY_CATEGORY = {
    Category.INFRASTRUCTURE: Section.DAMAGE,
    Category.CAUTION_AND_ADVICE: Section.WARNINGS,
    Category.AID: Section.RESPONSE,
}


def section_of(doc: Doc) -> Section:
    """What the reader found in the post counts before its category."""
    flags, tags = doc.study.flags, {span.tag for span in doc.study.spans if span.standing <= Standing.FEARED}
    if flags & (Flag.NEED | Flag.CALL):
        return Section.NEEDS
    if tags & COUNTS - {Tag.EVACUATED}:
        return Section.SITUATION
    if Tag.ORDER in tags or Flag.FORECAST in flags:
        return Section.WARNINGS
    if Tag.SHELTER in tags or flags & (Flag.HELPLINE | Flag.OFFER | Flag.OUTCOME):
        return Section.RESPONSE
    return Section.DAMAGE if tags & FACILITIES else BY_CATEGORY.get(doc.post.category, Section.SITUATION)
