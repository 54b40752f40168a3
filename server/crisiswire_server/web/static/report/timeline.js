// When topics appeared and figures changed, the newest first.

import { h } from "../core/dom.js";
import { steadyRows } from "../core/steady.js";
import { count, panel, postText, time } from "../frame/parts.js";
import { evidenceButton } from "../posts/evidence.js";
import { t } from "../words/words.js";
import { figureTitle } from "./figures.js";
import { line } from "./lines.js";

const keyOf = ({ topic, figure }) => `${figure?.kind} ${(topic ?? figure).postIds[0]}`;

export function timeline(pages) {
  const rows = (entries) => steadyRows("timeline", entries.toReversed(), keyOf, row);
  return panel("timeline", t("timeline"), count(t("timelineNote")), pages.draw(rows, t("noLines")));
}

function row({ time: when, topic, figure }) {
  const title = figure && figureTitle(figure.kind, figure);
  const body = topic
    ? line(topic)
    : [h("h3", null, evidenceButton(title, title, figure)), postText(figure.text, "clipped")];
  return h("li", { class: figure?.kind ?? "topic" }, time(when), h("div", null, body));
}
