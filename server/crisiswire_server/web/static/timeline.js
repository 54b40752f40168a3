// When topics appeared and figures changed, the newest first.

import { line } from "./briefing.js";
import { h } from "./dom.js";
import { evidenceButton, figureTitle } from "./evidence.js";
import { panel, postText, time } from "./parts.js";
import { t } from "./words.js";

export function timeline(pages) {
  const note = h("span", { class: "count" }, t("timelineNote"));
  return panel(
    "timeline",
    t("timeline"),
    note,
    pages.draw((entries) => entries.map(row).reverse(), t("noLines")),
  );
}

function row({ time: when, topic, figure }) {
  const title = figure && figureTitle(figure.kind, figure);
  const body = topic
    ? line(topic)
    : [h("h3", null, evidenceButton(title, title, figure)), postText(figure.text, "clipped")];
  const kind = figure?.kind ?? "topic";
  return h("li", { key: `${kind} ${(topic ?? figure).postIds[0]}`, class: kind }, time(when), h("div", null, body));
}
