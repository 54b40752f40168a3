// Lists that start short, so that no one of them buries the panels below it.

import { button } from "../core/dom.js";
import { release, steadily, steadyRows } from "../core/steady.js";
import { t } from "../words/words.js";

const STEP = 30;

const lengths = new Map();

export function shortRows(name, first, items, keyOf, row, options) {
  const length = lengths.get(name) ?? first;
  const rows = steadyRows(name, items.slice(0, length), keyOf, row, options);
  const lengthen = () => {
    lengths.set(name, length + STEP);
    release();
  };
  return (
    rows && [
      rows,
      steadily(name, items.length > length) &&
        button(t("moreOf", Math.max(items.length - length, 0)), lengthen, { class: "more" }),
    ]
  );
}
