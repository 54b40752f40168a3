// The briefing: what happened, how bad it is, and who needs help.

import { callRow } from "../cases/rows.js";
import { button, h } from "../core/dom.js";
import { addressWith, route } from "../core/route.js";
import { announce, state, update } from "../core/state.js";
import { steadily, steadyRows } from "../core/steady.js";
import { amount, count, empty, joined, panel, postText } from "../frame/parts.js";
import { formatTime, t } from "../words/words.js";
import { board, helplines, rumours } from "./board.js";
import { changes } from "./changes.js";
import { figureTiles, placeFigures } from "./figures.js";
import { sections } from "./lines.js";

const MOST = { maxItems: 500, maxNeeds: 2000 };
const NO_EVENT = { name: "", opening: "", placeFigures: [], statuses: [], rumours: [], helplines: [] };

export function briefing(summary) {
  const event = summary.events[0] ?? NO_EVENT;
  const moreLines =
    steadily("lines", summary.items.length >= state.limits.maxItems) && moreButton("maxItems", t("moreLines"));
  const column = (name, ...panels) => h("div", { class: `${name} column` }, panels);
  return [
    heading(summary, event),
    figureTiles(summary.figures),
    h(
      "div",
      { class: "columns" },
      column("story", changes(summary), sections(summary, event), moreLines),
      column("calls", needs(summary)),
      column("state", board(event), placeFigures(event), rumours(event), helplines(event)),
    ),
  ];
}

function heading(summary, event) {
  const asOf = event.asOfTime ?? summary.asOfTime;
  return h(
    "header",
    { class: "heading" },
    h(
      "div",
      { class: "title held" },
      h("h1", { dir: "auto" }, event.name || summary.stream),
      asOf && count(t("asOf", formatTime(summary.asOfTime ?? asOf))),
      eventLinks(summary),
    ),
    postText(event.opening, "opening held"),
  );
}

function eventLinks({ events }) {
  const link = ({ id, name, figures }) => {
    const [toll] = figures;
    const label = joined([name, toll && t("pair", t(toll.kind), amount(toll))]);
    return h("a", { key: id, href: addressWith({ event: id }) }, label);
  };
  const links = route().event
    ? [h("a", { href: addressWith({ event: "" }) }, t("allEvents"))]
    : events.length > 1 && events.map(link);
  return links && h("nav", { class: "events", "aria-label": t("events") }, links);
}

function moreButton(limit, label) {
  const more = () => {
    update({ limits: { ...state.limits, [limit]: Math.min(state.limits[limit] * 2, MOST[limit]) } });
    announce("ask");
  };
  return state.limits[limit] < MOST[limit] && button(label, more, { class: "more" });
}

function needs({ needs: open, needCount }) {
  const total =
    needCount > 0 && h("a", { class: "count", href: addressWith({ view: "cases" }) }, t("openCalls", needCount));
  const rows = steadyRows("needs", open, (need) => need.caseId, callRow, { tally: "calls" });
  const more = steadily("needs", needCount > open.length) && moreButton("maxNeeds", t("moreNeeds"));
  return panel("needs", t("needs"), total, rows ?? empty(t("noNeeds")), more);
}
