// What differs from what the reader last saw.

import { h } from "../core/dom.js";
import { steadyRows } from "../core/steady.js";
import { badge, empty, meta, panel } from "../frame/parts.js";
import { number, t } from "../words/words.js";
import { rumourLines, statusKey, statusLine } from "./board.js";
import { figureBadges, figureLink } from "./figures.js";

const keyOf = ({ eventId, figure, status, rumour }) =>
  `${eventId} ${figure?.kind ?? (status ? statusKey(status) : rumour.denial.postIds[0])}`;

export function changes({ changes: all, events, query }) {
  if (!query.request.since) return null;
  const row = ({ kind, eventId, figure, status, rumour, earlierValue }) => {
    const before = kind === "CHANGE_KIND_CHANGED" && h("span", null, t("was", number(earlierValue)));
    const eventName = events.length > 1 && events.find((event) => event.id === eventId)?.name;
    return h(
      "li",
      null,
      badge(t(kind), kind === "CHANGE_KIND_REVERSED" ? "doubt" : "news"),
      h(
        "div",
        null,
        figure && meta(figureLink(figure), before, figureBadges(figure)),
        status && statusLine(status),
        rumour && rumourLines(rumour),
        eventName && meta(h("bdi", null, eventName)),
      ),
    );
  };
  return panel("changes", t("changes"), null, steadyRows("changes", all, keyOf, row) ?? empty(t("noChanges")));
}
