// The queue: every case that matches the filters, by status.

import { h } from "../core/dom.js";
import { QUEUES } from "../core/query.js";
import { addressWith, route } from "../core/route.js";
import { may } from "../core/state.js";
import { steadyRows } from "../core/steady.js";
import { count, panel } from "../frame/parts.js";
import { number, t } from "../words/words.js";
import { actorField } from "./changes.js";
import { caseRow } from "./rows.js";

export function queue(pages) {
  const chosen = route().status in QUEUES ? route().status : "active";
  const { counts, totalCount } = pages.first ?? {};
  const all =
    counts && ["open", "assigned", "resolved", "notACall"].reduce((sum, name) => sum + Number(counts[name]), 0);
  const tab = (name) =>
    h(
      "a",
      { key: name, href: addressWith({ status: name }), "aria-current": name === chosen && "page" },
      t(`queue ${name}`),
      h("b", null, counts ? number(counts[name] ?? all) : ""),
    );
  const tally = ["active", "open"].includes(chosen) ? "calls" : "others";
  const rows = (cases) => steadyRows("queue", cases, ({ id }) => id, caseRow, { tally });
  return [
    h(
      "div",
      { class: "queues" },
      h("nav", { "aria-label": t("status") }, Object.keys(QUEUES).map(tab)),
      may("write") && actorField(),
    ),
    panel(
      "queue",
      t(`queue ${chosen}`),
      totalCount > 0 && count(t("shownOf", pages.items.length, totalCount)),
      pages.draw(rows, t("noCases")),
    ),
  ];
}
