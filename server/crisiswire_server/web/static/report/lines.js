// The report's lines, in their sections.

import { h } from "../core/dom.js";
import { isShown, steadyRows } from "../core/steady.js";
import { badge, briefTime, empty, isSet, meta, panel, postText, support, verdictBadge } from "../frame/parts.js";
import { evidenceButton } from "../posts/evidence.js";
import { t } from "../words/words.js";

const SECTIONS = ["SITUATION", "WARNINGS", "DAMAGE", "RESPONSE", "NEEDS"].map((name) => `SECTION_${name}`);
const ELSEWHERE = "otherEvents";

const keyOf = (item) => `${item.postIds[0]} ${item.text}`;

export function sections({ items, events }, { id }) {
  const others = new Map(events.filter((event) => event.id !== id).map((event) => [event.id, event.name]));
  const sectionOf = (item) => (others.has(item.eventId) ? ELSEWHERE : isSet(item.section) ? item.section : SECTIONS[0]);
  const bySection = Map.groupBy(items, sectionOf);
  const row = (item) => h("li", null, line(item, briefTime(item.createTime), others.get(item.eventId)));
  const section = (name, rows) => rows && panel(`${name} lines`, t(name), null, rows);
  const panels = [...SECTIONS, ELSEWHERE].map((name) =>
    section(name, steadyRows(name, bySection.get(name) ?? [], keyOf, row, { grows: false })),
  );
  // While the page is held, new lines gather at the end.
  const waiting = items.filter((item) => !isShown(sectionOf(item), keyOf(item)));
  panels.push(section("arrivals", steadyRows("arrivals", waiting, keyOf, row, { tally: null, column: ".story" })));
  return panels.some(Boolean) ? panels : empty(t("noLines"));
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
