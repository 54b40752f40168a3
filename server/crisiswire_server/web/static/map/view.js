// The map of cases, figures and statuses, with what has no position listed beside it.

import { caseRow } from "../cases/rows.js";
import { button, h } from "../core/dom.js";
import { areaOf } from "../core/query.js";
import { addressWith, go, route } from "../core/route.js";
import { update } from "../core/state.js";
import { release } from "../core/steady.js";
import { count, empty, hasPosition, joined, meta, panel, placeName, whereabouts } from "../frame/parts.js";
import { shortRows } from "../frame/short-lists.js";
import { statusKey, statusLine } from "../report/board.js";
import { figureBadges, figureLink } from "../report/figures.js";
import { number, t } from "../words/words.js";
import {
  areaBetween,
  at,
  bulk,
  camera,
  fit,
  isInView,
  pixelsPerKm,
  scale,
  toDegrees,
  toPixels,
  zoomBy,
} from "./camera.js";
import { drawing, gestures } from "./gestures.js";
import { markers } from "./markers.js";
import { credit, tiles } from "./tiles.js";

const RULER_PIXELS = 110;
const LIST_ROWS = 30;

let fitted = null;
let chosen = new Set();

const sizes = new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width) Object.assign(camera, { width: contentRect.width, height: contentRect.height });
  update();
});

function thingsOf(cases, events) {
  const ofEvent = (event) => [
    ...[...event.figures.filter((figure) => !figure.conflicting), ...event.placeFigures].map((figure) => ({
      key: `${event.id} ${figure.kind} ${placeName(figure.place)} ${event.figures.includes(figure)}`,
      place: figure.place,
      figure,
      event,
    })),
    ...event.statuses.map((status) => ({ key: `${event.id} ${statusKey(status)}`, place: status.place, status })),
  ];
  return [
    ...cases.map((listed) => ({ key: listed.id, place: listed.call?.position, listed })),
    ...events.flatMap(ofEvent),
  ];
}

export function mapView(pages, summary) {
  const things = thingsOf(pages.items ?? [], summary.events);
  const { placed = [], unplaced = [] } = Object.groupBy(things, ({ place }) =>
    hasPosition(place) ? "placed" : "unplaced",
  );
  const places = placed.map(({ place }) => place);
  // Once for each stream: after that only the reader moves the map.
  if (fitted !== summary.stream && camera.width && pages.items && placed.length) {
    [fitted, chosen] = [summary.stream, new Set()];
    fit(bulk(places));
  }
  const choose = (keys) => {
    chosen = new Set(keys);
    release();
    // On a phone the list is under the map.
    requestAnimationFrame(() => document.querySelector(".chosen li")?.scrollIntoView({ block: "nearest" }));
  };
  const here = placed.filter(({ key }) => chosen.has(key));
  const rows = (name, listed) => shortRows(name, LIST_ROWS, listed, ({ key }) => key, row);
  const selection = rows("chosen", here);
  const where = [...new Set(here.map(({ place }) => whereabouts(place)))];
  const total = pages.first?.totalCount;
  const some = total > pages.items?.length && t("casesShown", pages.items.length, total);
  return h(
    "div",
    { class: "atlas" },
    h("div", { class: "map-frame" }, tools(places), canvas(placed, choose), legend()),
    h(
      "div",
      { class: "beside column" },
      selection &&
        panel(
          "chosen",
          where.length === 1 ? where[0] : t("placeCount", where.length),
          button(t("close"), () => choose([])),
          selection,
        ),
      panel(
        "unplaced",
        t("noPosition"),
        count(joined([number(unplaced.length), some])),
        pages.draw(() => rows("unplaced", unplaced) ?? empty(t("allPlaced"))),
      ),
    ),
  );
}

function row({ listed, figure, status, place, event }) {
  if (listed) return caseRow(listed);
  if (status) return h("li", null, statusLine(status));
  return h("li", null, meta(figureLink(figure), h("bdi", null, placeName(place) || event.name), figureBadges(figure)));
}

function chooseArea(one, other) {
  drawing.ready = false;
  go({ area: areaBetween(one, other) });
}

function tools(places) {
  const outside = places.filter((place) => !isInView(place)).length;
  const corner = (sign) => ({ x: (sign * camera.width) / 2, y: (sign * camera.height) / 2 });
  const draw = () => {
    drawing.ready = !drawing.ready;
    update();
  };
  const fitAll = () => {
    fit(places);
    update();
  };
  return h(
    "div",
    { class: "tools" },
    button("+", () => zoomBy(1), { "aria-label": t("zoomIn") }),
    button("−", () => zoomBy(-1), { "aria-label": t("zoomOut") }),
    button(t("drawArea"), draw, { "aria-pressed": String(drawing.ready) }),
    button(t("useView"), () => chooseArea(corner(-1), corner(1))),
    button(outside ? t("fitOutside", outside) : t("fit"), fitAll),
    areaOf(route().area) && [
      h("a", { class: "primary", href: addressWith({ view: "briefing" }) }, t("areaBriefing")),
      button(t("clearArea"), () => go({ area: "" }), { class: "clear" }),
    ],
  );
}

function areaBox() {
  const area = areaOf(route().area);
  if (drawing.corners) {
    const [one, other] = drawing.corners;
    const corner = { x: Math.min(one.x, other.x), y: Math.min(one.y, other.y) };
    return h("div", { class: "area", style: at(corner, Math.abs(one.x - other.x), Math.abs(one.y - other.y)) });
  }
  if (!area) return null;
  const degrees = area.east - area.west + (area.east < area.west ? 360 : 0);
  const [top, bottom] = [area.north, area.south].map((latitude) =>
    toPixels({ latitude, longitude: area.west + degrees / 2 }),
  );
  const width = (degrees / 360) * scale();
  return h("div", { class: "area", style: at({ x: top.x - width / 2, y: top.y }, width, bottom.y - top.y) });
}

function canvas(placed, choose) {
  const attributes = { tabindex: 0, role: "group", "aria-label": t("mapKeys"), ...gestures(chooseArea) };
  const layers = camera.width > 0 && [tiles(), areaBox(), markers(placed, chosen, choose)];
  const element = h(
    "div",
    { class: drawing.ready ? "map drawing" : "map", ...attributes },
    h("div", { class: "middle" }, layers),
  );
  // Once the page has a map it keeps that element, and this draft is thrown away.
  if (!document.querySelector(".map")) {
    sizes.disconnect();
    sizes.observe(element);
  }
  return element;
}

function legend() {
  const perKm = pixelsPerKm(toDegrees({ x: 0, y: 0 }).latitude);
  const unit = 10 ** Math.floor(Math.log10(RULER_PIXELS / perKm));
  const km = [5, 2, 1].find((times) => times * unit * perKm <= RULER_PIXELS) * unit;
  return h(
    "div",
    { class: "legend" },
    h("span", { class: "ruler", style: { width: `${km * perKm}px` } }, km < 1 ? t("metres", km * 1000) : t("km", km)),
    h("span", { class: "spot" }, t("exactSpot")),
    h("span", { class: "rough" }, t("roughPlace")),
    h("small", null, credit()),
  );
}
