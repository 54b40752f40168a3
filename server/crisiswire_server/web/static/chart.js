// One figure over time, as steps. Kinds differ a thousandfold, so they do not share an axis.

import { button, h } from "./dom.js";
import { openStep } from "./evidence.js";
import { amount, panel } from "./parts.js";
import { state, update } from "./state.js";
import { formatTime, number, t } from "./words.js";

/** In percent of the width, and in pixels: the chart stretches and its text does not. */
const [LEFT, LAST_STEP, RIGHT] = [13, 94, 98];
const [TOP, BOTTOM, HEIGHT] = [28, 126, 154];

export function chartPanel(figures) {
  const charted = figures.filter((figure) => figure.history.length);
  const chosen = charted.find((figure) => figure.kind === state.chartKind) ?? charted[0];
  if (!chosen) return null;
  const choice = ({ kind }) =>
    button(t(kind), () => update({ chartKind: kind }), { key: kind, "aria-pressed": String(kind === chosen.kind) });
  return panel("chart", t("overTime"), h("div", { class: "choices" }, charted.map(choice)), chart(chosen));
}

/** A round number of at least `value`, whose half is whole. */
function ceiling(value) {
  const unit = 10 ** Math.max(Math.floor(Math.log10(Math.max(value, 1))) - 1, 0);
  return [2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100].find((times) => times * unit >= value) * unit;
}

function chart(figure) {
  const steps = figure.history;
  const times = steps.map((step) => Date.parse(step.createTime));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const top = ceiling(Math.max(...steps.map((step) => step.value)));
  const x = (instant) => `${LEFT + (last > first ? ((instant - first) / (last - first)) * (LAST_STEP - LEFT) : 0)}%`;
  const y = (value) => BOTTOM - (value / top) * (BOTTOM - TOP);
  const describe = (step) => t("pair", formatTime(step.createTime), amount(step));

  const gridLine = (value) => [
    h("line", { class: "grid", x1: `${LEFT}%`, x2: `${RIGHT}%`, y1: y(value), y2: y(value) }),
    h("text", { x: `${LEFT}%`, dx: -9, y: y(value) + 4, "text-anchor": "end" }, number(value, value >= 100_000)),
  ];
  const stair = (step, index) => {
    const [next, level] = [steps[index + 1], y(step.value)];
    const end = next ? x(times[index + 1]) : `${RIGHT}%`;
    return [
      h("line", { class: "stair", x1: x(times[index]), x2: end, y1: level, y2: level }),
      next && h("line", { class: "stair", x1: end, x2: end, y1: level, y2: y(next.value) }),
    ];
  };
  const point = (step, index) => {
    const place = { cx: x(times[index]), cy: y(step.value), r: 4.5 };
    return h("circle", { ...place, onclick: () => openStep(figure, step) }, h("title", null, describe(step)));
  };
  const label = `${t(figure.kind)}. ${steps.map(describe).join("; ")}`;
  return h(
    "svg",
    { class: figure.kind, width: "100%", height: HEIGHT, role: "img", "aria-label": label },
    [0, top / 2, top].map(gridLine),
    steps.map(stair),
    steps.map(point),
    h("text", { class: "latest", x: `${RIGHT}%`, y: y(figure.value) - 9, "text-anchor": "end" }, amount(figure)),
    h("text", { x: `${LEFT}%`, y: HEIGHT - 8 }, formatTime(first)),
    last > first && h("text", { x: `${RIGHT}%`, y: HEIGHT - 8, "text-anchor": "end" }, formatTime(last)),
  );
}
