// What stands on the map. Only a spot gets a pin. Any other position is a dashed ring as wide as the place,
// with its label on the rim and nothing in the middle, so that a town's centre never looks like an address.

import { button, h } from "../core/dom.js";
import { joined, placeName } from "../frame/parts.js";
import { figureTitle } from "../report/figures.js";
import { number, t } from "../words/words.js";
import { at, camera, pixelsPerKm, project, scale, toPixels } from "./camera.js";

const [LEAST_RING, WIDEST_RING] = [14, 3000];
const PIN_ROOM = { x: 24, y: 24 };
const LABEL_ROOM = { x: 150, y: 40 };

/** Things too close to tell apart share a marker. Each is { key, place } and a `listed` case, `figure` or `status`. */
function gather(things, pixelsOf, room) {
  const groups = [];
  for (const thing of things) {
    const { x, y } = pixelsOf(thing.place);
    if (Math.abs(x) > camera.width / 2 + room.x || Math.abs(y) > camera.height / 2 + room.y) continue;
    const near = groups.find((group) => Math.abs(group.x - x) < room.x && Math.abs(group.y - y) < room.y);
    if (near) near.things.push(thing);
    else groups.push({ x, y, things: [thing] });
  }
  return groups;
}

const reach = (place) => Math.max(place.radiusKm * pixelsPerKm(place.latitude), LEAST_RING);

/** The top of the ring, or the top of the map if the ring goes beyond it. */
function rim(place) {
  const { x, y } = toPixels(place);
  const edge = LABEL_ROOM.y + 14 - camera.height / 2;
  return { x, y: y + reach(place) > edge ? Math.max(y - reach(place), edge) : y };
}

/** A label stands on the ring, or hangs under it if a pin is in the way. */
function labelPoint(place, pins) {
  const isClear = ({ x, y }) =>
    pins.every((pin) => Math.abs(pin.x - x) > LABEL_ROOM.x * 0.6 || Math.abs(pin.y - y + 14) > 28);
  const { x, y } = toPixels(place);
  const under = { x, y: y + reach(place) + 28 };
  return !isClear(rim(place)) && isClear(under) && under.y < camera.height / 2 ? under : rim(place);
}

/** Rings that would nearly coincide are drawn once. */
function ringKey(place) {
  const { x, y } = project(place);
  return [x * scale(), y * scale(), reach(place)].map((pixels) => Math.round(pixels / LEAST_RING)).join();
}

function tally(things) {
  const calls = things.filter((thing) => thing.listed).length;
  const statuses = things.filter((thing) => thing.status).length;
  const figures = things.filter((thing) => thing.figure);
  const onePlace = figures.length > 0 && new Set(things.map(({ place }) => placeName(place))).size === 1;
  const toll = onePlace ? figureTitle(figures[0].figure.kind, figures[0].figure) : t("figureCount", figures.length);
  return joined([calls && t("callCount", calls), figures.length && toll, statuses && t("statusCount", statuses)]);
}

export function markers(things, chosen, choose) {
  const { spots = [], areas = [] } = Object.groupBy(things, ({ place }) =>
    place.precision === "PRECISION_SPOT" ? "spots" : "areas",
  );
  const pins = gather(spots, toPixels, PIN_ROOM);
  const marker = (shape, group, label, more) => {
    const keys = group.things.map(({ key }) => key);
    const tone = group.things.some((thing) => thing.listed) ? "calls" : "facts";
    const pressed = String(keys.some((key) => chosen.has(key)));
    const attributes = { key: keys[0], class: `${shape} ${tone}`, style: at(group), "aria-pressed": pressed };
    return button(label, () => choose(keys), { ...attributes, ...more });
  };
  const ring = ([key, [{ place }]]) =>
    reach(place) < WIDEST_RING && h("div", { key, class: "ring", style: at(toPixels(place), 2 * reach(place)) });
  const label = (group) => {
    const names = [...new Set(group.things.map(({ place }) => placeName(place)))];
    const where = names.length > 1 ? t("somewhereAmong", names[0], names.length - 1) : t("somewhereIn", names[0]);
    return marker("label", group, [h("span", null, where), h("b", null, tally(group.things))]);
  };
  const pin = (group) => {
    const title = joined([t("exactSpot"), tally(group.things)]);
    return marker("pin", group, group.things.length > 1 ? number(group.things.length) : "", {
      title,
      "aria-label": title,
    });
  };
  return [
    [...Map.groupBy(areas, ({ place }) => ringKey(place))].map(ring),
    gather(areas, (place) => labelPoint(place, pins), LABEL_ROOM).map(label),
    pins.map(pin),
  ];
}
