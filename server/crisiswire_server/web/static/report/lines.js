// The report's lines, in their sections.

import { h } from "../core/dom.js";
import { steadyRows } from "../core/steady.js";
import { badge, briefTime, empty, isSet, meta, panel, postText, support, verdictBadge } from "../frame/parts.js";
import { evidenceButton } from "../posts/evidence.js";
import { t } from "../words/words.js";

const SECTIONS = ["SITUATION", "WARNINGS", "DAMAGE", "RESPONSE", "NEEDS"].map((name) => `SECTION_${name}`);
const ELSEWHERE = "otherEvents";

export function sections({ items, events }, { id }) {
  const others = new Map(events.filter((event) => event.id !== id).map((event) => [event.id, event.name]));
  const sectionOf = (item) => (others.has(item.eventId) ? ELSEWHERE : isSet(item.section) ? item.section : SECTIONS[0]);
  const bySection = Map.groupBy(items, sectionOf);
  const row = (item) => h("li", null, line(item, briefTime(item.createTime), others.get(item.eventId)));
  const panels = [...SECTIONS, ELSEWHERE].map((name) => {
    const rows = steadyRows(name, bySection.get(name) ?? [], (item) => `${item.postIds[0]} ${item.text}`, row);
    return rows && panel(`${name} lines`, t(name), null, rows);
  });
  return panels.some(Boolean) ? panels : panel(SECTIONS[0], t(SECTIONS[0]), null, empty(t("noLines")));
}

export const line = (item, when, eventName) => [
  postText(item.text),
  sources(item, when, item.edited && badge(t("edited"), "doubt"), eventName && h("bdi", null, eventName)),
];

/** The time, support and mark of any statement. */
export const sources = (statement, when, ...more) =>
  meta(
    when,
    evidenceButton(support(statement), t("sources"), statement),
    verdictBadge(statement),
    more,
    h("span", { class: "dropped" }, t("dropped")),
  );
