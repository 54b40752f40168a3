// Moving the map, and drawing an area on it, by mouse, finger or keyboard.

import { update } from "../core/state.js";
import { pan, zoomBy } from "./camera.js";

const KEY_PIXELS = 100;
const LEAST_DRAG = 6;
const WHEEL_MS = 180;
const PINCH = 1.5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1, "=": 1, "-": -1 };

/** Whether the next drag draws an area, and the corners of the one being drawn. */
export const drawing = { ready: false, corners: null };

const fingers = new Map();
let spread = 0;
let wheeledAt = 0;

function pixelsOf({ clientX, clientY }, map) {
  const { left, top, width, height } = map.getBoundingClientRect();
  return { x: clientX - left - width / 2, y: clientY - top - height / 2 };
}

function pinch() {
  const [one, other] = fingers.values();
  const now = Math.hypot(one.x - other.x, one.y - other.y);
  const steps = spread && Math.trunc(Math.log(now / spread) / Math.log(PINCH));
  if (steps) zoomBy(steps, { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });
  if (steps || !spread) spread = now;
}

function drag(down, chooseArea) {
  const map = down.currentTarget;
  if (down.button || down.target.closest("button")) return;
  const start = pixelsOf(down, map);
  const draws = drawing.ready || down.shiftKey;
  const ended = new AbortController();
  const on = (name, work) =>
    addEventListener(name, (event) => event.pointerId === down.pointerId && work(pixelsOf(event, map)), {
      signal: ended.signal,
    });
  const end = () => {
    ended.abort();
    fingers.delete(down.pointerId);
    spread = 0;
    drawing.corners = null;
    update();
  };
  fingers.set(down.pointerId, start);
  on("pointermove", (now) => {
    const before = fingers.get(down.pointerId);
    fingers.set(down.pointerId, now);
    if (fingers.size > 1) pinch();
    else if (!draws) pan(before.x - now.x, before.y - now.y);
    else drawing.corners = [start, now];
    update();
  });
  on("pointerup", (now) => {
    if (drawing.corners && Math.min(Math.abs(now.x - start.x), Math.abs(now.y - start.y)) > LEAST_DRAG) {
      chooseArea(start, now);
    }
    end();
  });
  on("pointercancel", end);
}

export const gestures = (chooseArea) => ({
  onpointerdown: (event) => drag(event, chooseArea),
  ondblclick: (event) => event.target.closest("button") || zoomBy(1, pixelsOf(event, event.currentTarget)),
  onwheel(event) {
    event.preventDefault();
    if (event.timeStamp - wheeledAt < WHEEL_MS || !event.deltaY) return;
    wheeledAt = event.timeStamp;
    zoomBy(-Math.sign(event.deltaY), pixelsOf(event, event.currentTarget));
  },
  onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in ARROWS || event.key in ZOOMS)) return;
    event.preventDefault();
    if (event.key in ZOOMS) zoomBy(ZOOMS[event.key]);
    else pan(...ARROWS[event.key].map((sign) => sign * KEY_PIXELS));
  },
});
