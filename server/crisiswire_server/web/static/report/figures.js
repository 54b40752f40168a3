// The best current figure of each kind, the reports that disagree, and the counts for places.

import { button, h } from "../core/dom.js";
import { state } from "../core/state.js";
import {
  amount,
  badge,
  briefTime,
  count,
  isSet,
  joined,
  meta,
  panel,
  placeName,
  support,
  time,
  verdictBadge,
  whereabouts,
} from "../frame/parts.js";
import { shortRows } from "../frame/short-lists.js";
import { openEvidence } from "../posts/evidence.js";
import { formatTime, number, t } from "../words/words.js";
import { chart, sparkline } from "./chart.js";

const KINDS = ["DEAD", "INJURED", "MISSING", "TRAPPED", "EVACUATED"].map((name) => `FIGURE_KIND_${name}`);

export const figureTitle = (kind, report) => t("pair", t(kind), amount(report));

const source = ({ standing, attribution }) => joined([isSet(standing) && t(standing), attribution]);

export const figureBadges = (figure) => [
  verdictBadge(figure),
  figure.trusted ? badge(t("trusted"), "good") : figure.alone && badge(t("alone"), "doubt"),
];

/** The history as the tile, the chart and the list all show it: it ends with the figure itself. */
function stepsOf({ history, value, qualifier, createTime, postIds }) {
  const last = history.at(-1);
  if (last?.value === value) return history.with(-1, { ...last, qualifier });
  return [...history, { value, qualifier, createTime, postId: postIds[0] }];
}

export function figureTiles(figures) {
  const byKind = Map.groupBy(figures, (figure) => figure.kind);
  const tiles = KINDS.map((kind) => tile(kind, byKind.get(kind) ?? []));
  return h("section", { class: "figures", "aria-label": t("figures"), tabindex: -1 }, tiles);
}

function tile(kind, [best, ...conflicts]) {
  if (!best) {
    return h("article", { key: kind, class: "tile unknown" }, h("h2", null, t(kind)), h("p", null, t("noFigure")));
  }
  const steps = stepsOf(best);
  const open = () => openFigure(best, conflicts);
  const value = [best.qualifier && h("small", null, t(best.qualifier), " "), number(best.value)];
  const changed = (best.changed || steps.some(inPeriod)) && badge(t("changed"), "news");
  const disputed = conflicts.length > 0 && badge(t("conflicting", conflicts.map(amount).join(" / ")), "doubt conflict");
  const before = steps.slice(0, -1).findLast((step) => !inPeriod(step));
  return h(
    "article",
    { key: kind, class: `tile ${kind}` },
    h("h2", null, h("span", null, t(kind)), figureBadges(best), disputed, changed),
    h("p", { class: "amount" }, button(value, open, { class: "value", "aria-haspopup": "dialog" }), sparkline(steps)),
    h("p", { class: `source ${best.standing}`, title: source(best) }, source(best)),
    meta(
      briefTime(steps.at(-1).createTime),
      button(best.authorCount > 0 ? t("authors", best.authorCount) : t("posts", best.postCount), open, {
        class: "link",
      }),
      before && h("span", { title: formatTime(before.createTime) }, t("was", amount(before))),
    ),
  );
}

const inPeriod = (step) => Date.parse(step.createTime) >= Date.parse(state.summary.query.request.filter.startTime);

function openFigure(figure, conflicts = []) {
  const steps = stepsOf(figure);
  const openStep = (step) =>
    openEvidence(figureTitle(figure.kind, step), { postIds: [step.postId] }, () => [history(step)]);
  const stepRow = (shown) => (step) => {
    const attributes = { class: "link", "aria-current": step === shown && "true" };
    return h(
      "li",
      null,
      time(step.createTime),
      button(amount(step), () => openStep(step), attributes),
    );
  };
  const history = (shown) =>
    panel(
      "history",
      t("history"),
      count(t("firstReported")),
      steps.length > 1 && chart(figure.kind, steps, openStep),
      h("ol", null, steps.map(stepRow(shown)).reverse()),
    );
  const conflictRow = (other) => h("li", null, figureLink(other), meta(source(other), h("span", null, support(other))));
  const details = () => [
    h(
      "div",
      { class: "standing" },
      meta(h("b", null, source(figure)), figureBadges(figure), figure.place && whereabouts(figure.place)),
      figure.standing === "STANDING_CONFIRMED" && h("p", { class: "count" }, t("unchecked")),
    ),
    conflicts.length > 0 &&
      panel("conflicts", t("conflicts"), null, h("ol", { class: "rows" }, conflicts.map(conflictRow))),
    history(steps.at(-1)),
  ];
  openEvidence(joined([figureTitle(figure.kind, figure), placeName(figure.place)]), figure, details);
}

export const figureLink = (figure) =>
  button(figureTitle(figure.kind, figure), () => openFigure(figure), {
    class: `link figure ${figure.kind}`,
    "aria-haspopup": "dialog",
  });

export function placeFigures({ placeFigures: figures }) {
  const places = [...Map.groupBy(figures, (figure) => placeName(figure.place))];
  const entry = (figure) =>
    h(
      "span",
      { key: figure.kind },
      figureLink(figure),
      figure.standing === "STANDING_FEARED" && badge(t(figure.standing), "doubt"),
      figureBadges(figure),
    );
  const row = ([name, counts]) => h("li", null, h("bdi", { class: "place" }, name), meta(counts.map(entry)));
  const rows = shortRows("places", 6, places, ([name]) => name, row);
  return rows && panel("places", t("byPlace"), count(t("overlap")), rows);
}
