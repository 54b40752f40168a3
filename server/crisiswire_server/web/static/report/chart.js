// One figure over time, as steps. Kinds differ a thousandfold, so they do not share an axis.

import { h } from "../core/dom.js";
import { amount } from "../frame/parts.js";
import { formatTime, number, t } from "../words/words.js";

/** In percent of the width, and in pixels: the chart stretches and its text does not. */
const [LEFT, LAST_STEP, RIGHT] = [13, 94, 98];
const [TOP, BOTTOM, HEIGHT] = [28, 126, 154];

const [SPARK_WIDTH, SPARK_HEIGHT] = [60, 22];

export function sparkline(steps) {
  if (steps.length < 2) return null;
  const times = steps.map((step) => Date.parse(step.createTime));
  const [first, top] = [Math.min(...times), Math.max(1, ...steps.map((step) => step.value))];
  const span = Math.max(...times) - first || 1;
  const x = (index) => (index < steps.length ? ((times[index] - first) / span) * (SPARK_WIDTH - 8) : SPARK_WIDTH);
  const y = ({ value }) => SPARK_HEIGHT - 1 - (value / top) * (SPARK_HEIGHT - 2);
  const points = steps.flatMap((step, index) => [x(index), y(step), x(index + 1), y(step)]).join(" ");
  const frame = { class: "spark", width: SPARK_WIDTH, height: SPARK_HEIGHT, "aria-hidden": "true" };
  return h("svg", frame, h("polyline", { points }));
}

/** A round number of at least `value`, whose half is whole. */
function ceiling(value) {
  const unit = 10 ** Math.max(Math.floor(Math.log10(Math.max(value, 1))) - 1, 0);
  return [2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100].find((times) => times * unit >= value) * unit;
}

export function chart(kind, steps, openStep) {
  const latest = steps.at(-1);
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
    return h("circle", { ...place, onclick: () => openStep(step) }, h("title", null, describe(step)));
  };
  const label = `${t(kind)}. ${steps.map(describe).join("; ")}`;
  return h(
    "svg",
    { class: `chart ${kind}`, width: "100%", height: HEIGHT, role: "img", "aria-label": label },
    [0, top / 2, top].map(gridLine),
    steps.map(stair),
    steps.map(point),
    h("text", { class: "latest", x: `${RIGHT}%`, y: y(latest.value) - 9, "text-anchor": "end" }, amount(latest)),
    h("text", { x: `${LEFT}%`, y: HEIGHT - 8 }, formatTime(first)),
    last > first && h("text", { x: `${RIGHT}%`, y: HEIGHT - 8, "text-anchor": "end" }, formatTime(last)),
  );
}
