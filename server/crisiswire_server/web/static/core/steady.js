// Holding the page still while somebody works on it. Rows keep their places and heights, and what they say stays
// current. New rows are added only where they push nothing on the screen. The rest waits, and the bar says so.

import { h } from "./dom.js";
import { update } from "./state.js";

const LINGER_MS = 30_000;
const MOST_OUTDATED = 30;
/** About how long a hand takes to reach what the eye chose. */
const AIM_MS = 600;
const HELD = ".view .rows.steady > li, .view .held";

/** For each list: the items on show, the keys that it had when last in order, and when each row last moved. */
let lists = new Map();
let earlier = new Map();
const flags = new Map();
let holding = false;
let released = false;
/** Opening the page counts. */
let stirredAt = performance.now();

/** What the reader has yet to see in its place. */
export const kept = { calls: 0, others: 0 };

for (const name of ["pointermove", "pointerdown", "keydown", "wheel"]) {
  addEventListener(name, () => (stirredAt = performance.now()), { capture: true, passive: true });
}
let width = innerWidth;
addEventListener("resize", () => {
  if (width !== innerWidth) release();
  width = innerWidth;
});
setInterval(() => holding && !isWorking() && update(), 1000);

const isWorking = () =>
  performance.now() - stirredAt < LINGER_MS ||
  scrollY > 0 ||
  !getSelection().isCollapsed ||
  Boolean(document.querySelector("dialog[open], .view .rows > :hover, .view .rows :focus-visible"));

/** Put everything in its place, once: the reader has asked for it. */
export function release() {
  released = true;
  update();
}

export function beginDrawing() {
  holding = !released && isWorking();
  [earlier, lists] = [released ? new Map() : lists, new Map()];
  released = false;
  Object.assign(kept, { calls: 0, others: 0 });
  const elements = [...document.querySelectorAll(HELD)];
  const heights = elements.map((element) => element.getBoundingClientRect().height);
  elements.forEach((element, index) => (element.style.height = holding ? `${heights[index]}px` : ""));
}

/** Whether something has outgrown the height that it is held to. */
export const isCramped = () =>
  holding && [...document.querySelectorAll(HELD)].some((each) => each.scrollHeight > each.clientHeight + 4);

/** Another row was in this one's place a moment ago, so a press may have been meant for that. */
export const justMoved = (key) => [...lists.values()].some(({ moved }) => performance.now() - moved.get(key) < AIM_MS);

/** For a button that comes and goes: while the page is held, the answer stays what it was. */
export function steadily(name, wanted) {
  if (!holding || !flags.has(name)) flags.set(name, wanted);
  return flags.get(name);
}

export const isShown = (name, key) => lists.get(name).shown.has(key);

/** Whether rows can be added to this panel, or it can be added to the end of `column`, and push nothing in sight. */
function hasRoom(name, column) {
  const own = document.querySelector(`.view .${name}.panel`);
  const box = (own ?? (column ? document.querySelector(column) : null))?.getBoundingClientRect();
  if (!box) return false;
  const end = own ? (own.querySelector(".rows") ?? own.firstChild).getBoundingClientRect().bottom : box.bottom;
  const beneath = ({ top, left, right }) => top >= end - 1 && top < innerHeight && left < box.right && right > box.left;
  const others = [...document.querySelectorAll(".view :is(.panel, .more)")];
  return !others.some((other) => beneath(other.getBoundingClientRect()));
}

/** The rows of the panel `name`, or null if there are none. `tally` is where in `kept` its new rows count. */
export function steadyRows(name, items, keyOf, row, { tally = "others", grows = true, column } = {}) {
  const current = new Map(items.map((item) => [keyOf(item), item]));
  const before = earlier.get(name);
  const list = { shown: current, settled: new Set(current.keys()), moved: before?.moved ?? new Map() };
  if (before && holding) {
    const fresh = [...current].filter(([key]) => !before.settled.has(key));
    const stay = [...before.shown].map(([key, item]) => [key, current.get(key) ?? item]);
    const added = grows && fresh.length && stay.length < items.length + MOST_OUTDATED && hasRoom(name, column);
    list.shown = new Map([...stay, ...(added ? fresh : [])]);
    list.settled = before.settled;
    if (tally) kept[tally] += fresh.length;
    kept.others += stay.filter(([key]) => !current.has(key)).length;
  } else if (before) {
    const places = [...before.shown.keys()];
    const since = (key, index) => (places[index] && places[index] !== key ? performance.now() : before.moved.get(key));
    list.moved = new Map([...current.keys()].map((key, index) => [key, since(key, index)]));
  }
  lists.set(name, list);
  const draw = ([key, item]) => {
    const element = Object.assign(row(item), { key });
    element.classList.toggle("outdated", !current.has(key));
    return element;
  };
  return list.shown.size ? h("ol", { class: "rows steady" }, [...list.shown].map(draw)) : null;
}
