// The best current figure of each kind, with its support and the reports that disagree.

import { h } from "./dom.js";
import { evidenceButton, figureTitle } from "./evidence.js";
import { amount, badge, meta, support, time, verdictBadge } from "./parts.js";
import { state } from "./state.js";
import { formatTime, number, t } from "./words.js";

const KINDS = ["DEAD", "INJURED", "MISSING", "TRAPPED", "EVACUATED"].map((name) => `FIGURE_KIND_${name}`);

export function figureTiles(figures) {
  const tiles = KINDS.map((kind) =>
    tile(
      kind,
      figures.filter((figure) => figure.kind === kind),
    ),
  );
  return h("section", { class: "figures", "aria-label": t("figures"), tabindex: -1 }, tiles);
}

function tile(kind, [best, ...conflicts]) {
  if (!best)
    return h("article", { key: kind, class: "tile unknown" }, h("h2", null, t(kind)), h("p", null, t("noFigure")));
  return h(
    "article",
    { key: kind, class: `tile ${kind}` },
    h("h2", null, t(kind), verdictBadge(best), hasChanged(best) && badge(t("changed"), "news")),
    h("p", { class: "value" }, best.qualifier && h("small", null, t(best.qualifier), " "), number(best.value)),
    meta(evidenceButton(support(best), figureTitle(kind, best), best)),
    meta(time(best.createTime), before(best)),
    conflicts.map(conflict),
  );
}

const inPeriod = (step) => Date.parse(step.createTime) >= Date.parse(state.query?.filter.startTime);

const hasChanged = ({ changed, history }) => changed || history.some(inPeriod);

/** The value when the chosen period began, or else the one before this. */
function before({ history }) {
  const step = history.slice(0, -1).findLast((each) => !inPeriod(each));
  return step && h("span", { title: formatTime(step.createTime) }, t("was", amount(step)));
}

function conflict(figure) {
  const label = `${amount(figure)} (${t("authors", figure.authorCount)})`;
  const title = `${figureTitle(figure.kind, figure)} · ${t("conflicting")}`;
  return h("p", { key: figure.value, class: "conflict" }, t("conflicting"), " ", evidenceButton(label, title, figure));
}
