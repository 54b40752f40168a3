// The backdrop: this server's own tiles, and over them the operator's, if there are any.

import { fetchJson } from "../core/api.js";
import { h } from "../core/dom.js";
import { update } from "../core/state.js";
import { language, t } from "../words/words.js";
import { at, camera, scale } from "./camera.js";

const RETRY_MS = 10_000;

let server = null;

async function askForServer() {
  server = {};
  try {
    server = await fetchJson("map/server");
    update();
  } catch {
    setTimeout(() => (server = null), RETRY_MS);
  }
}

function layer(name, template, zoom) {
  const across = 2 ** zoom;
  const size = scale() / across;
  const range = (middle, length) => {
    const [first, last] = [-1, 1].map((side) => Math.floor((middle * scale() + (side * length) / 2) / size));
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  };
  const tile = (column, y) => {
    const fields = { z: zoom, x: ((column % across) + across) % across, y };
    const src = template.replace(/\{([zxy])\}/g, (_, field) => fields[field]);
    const style = at(
      { x: column * size - Math.round(camera.x * scale()), y: y * size - Math.round(camera.y * scale()) },
      size,
    );
    // Some tile servers refuse a browser that does not name the page's origin.
    return h("img", {
      key: `${src} ${column}`,
      referrerpolicy: "strict-origin",
      src,
      alt: "",
      draggable: "false",
      style,
    });
  };
  const rows = range(camera.y, camera.height).filter((y) => y >= 0 && y < across);
  return h(
    "div",
    { class: `${name} tiles` },
    range(camera.x, camera.width).map((x) => rows.map((y) => tile(x, y))),
  );
}

export function tiles() {
  if (!server) askForServer();
  // The page's own tiles are twice as wide as a tile server's.
  const own = layer("own", `map/${language()}/{z}/{x}/{y}.svg`, camera.zoom - 1);
  return [own, server.address && layer("other", server.address, camera.zoom)];
}

export const credit = () => [server?.credit, t("mapCredit")].filter(Boolean).join(" · ");
