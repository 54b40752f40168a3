// Which part of the world the map shows. Points are in Web Mercator, from 0 to 1; pixels count from the map's middle.

import { update } from "../core/state.js";

const WORLD_PIXELS = 256;
const [LEAST_ZOOM, MOST_ZOOM, MOST_FITTED_ZOOM] = [1, 18, 15];
const EQUATOR_KM = 40_075;
const FARTHEST_LATITUDE = 85.05;
const MARGIN = 70;

const radians = (degrees) => (degrees * Math.PI) / 180;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
/** The shorter way round the world. */
const nearest = (distance) => distance - Math.round(distance);

export const camera = { x: 0.5, y: 0.45, zoom: 2, width: 0, height: 0 };

export const scale = () => WORLD_PIXELS * 2 ** camera.zoom;

export function project({ latitude, longitude }) {
  const north = radians(clamp(latitude, -FARTHEST_LATITUDE, FARTHEST_LATITUDE));
  return { x: longitude / 360 + 0.5, y: 0.5 - Math.asinh(Math.tan(north)) / (2 * Math.PI) };
}

export function toPixels(position) {
  const { x, y } = project(position);
  return { x: nearest(x - camera.x) * scale(), y: (y - camera.y) * scale() };
}

export function toDegrees({ x, y }) {
  const north = Math.atan(Math.sinh((0.5 - camera.y - y / scale()) * 2 * Math.PI));
  return { latitude: north / radians(1), longitude: nearest(camera.x + x / scale() - 0.5) * 360 };
}

const worldsPerKm = (latitude) => 1 / (EQUATOR_KM * Math.cos(radians(clamp(latitude, -85, 85))));

export const pixelsPerKm = (latitude) => worldsPerKm(latitude) * scale();

/** As the address holds it: south, west, north, east. West is the greater across the antimeridian. */
export function areaBetween(one, other) {
  const southWest = toDegrees({ x: Math.min(one.x, other.x), y: Math.max(one.y, other.y) });
  const northEast = toDegrees({ x: Math.max(one.x, other.x), y: Math.min(one.y, other.y) });
  const [west, east] = Math.abs(one.x - other.x) >= scale() ? [-180, 180] : [southWest.longitude, northEast.longitude];
  return [southWest.latitude, west, northEast.latitude, east].map((degrees) => degrees.toFixed(5)).join();
}

export function pan(x, y) {
  camera.x = nearest(camera.x + x / scale() - 0.5) + 0.5;
  camera.y = clamp(camera.y + y / scale(), 0, 1);
  update();
}

/** The point at `around` stays where it is. */
export function zoomBy(steps, around = { x: 0, y: 0 }) {
  pan(around.x, around.y);
  camera.zoom = clamp(camera.zoom + steps, LEAST_ZOOM, MOST_ZOOM);
  pan(-around.x, -around.y);
}

/** Whether any of the place's reach is on the screen. */
export function isInView(place) {
  const { x, y } = toPixels(place);
  const reach = place.radiusKm * pixelsPerKm(place.latitude);
  return Math.abs(x) - reach <= camera.width / 2 && Math.abs(y) - reach <= camera.height / 2;
}

const quantile = (values, share) => values.toSorted((one, other) => one - other)[Math.floor(values.length * share)];

/** Without the few that are far off or very wide, which would leave the rest too small to see. */
export function bulk(places) {
  const points = places.map(project);
  const [x, y] = ["x", "y"].map((axis) =>
    quantile(
      points.map((point) => point[axis]),
      0.5,
    ),
  );
  const extents = points.map(
    (point, index) =>
      Math.hypot(nearest(point.x - x), point.y - y) + places[index].radiusKm * worldsPerKm(places[index].latitude),
  );
  const limit = 3 * quantile(extents, 0.75);
  return places.filter((_, index) => extents[index] <= limit);
}

/** Shows all these places, each with its reach. */
export function fit(places) {
  if (!places.length) return;
  const first = project(places[0]);
  const corners = places.flatMap((place) => {
    const { x, y } = project(place);
    const reach = place.radiusKm * worldsPerKm(place.latitude);
    return [-reach, reach].map((by) => ({ x: first.x + nearest(x - first.x) + by, y: y + by }));
  });
  const span = (axis) => [Math.min, Math.max].map((end) => end(...corners.map((corner) => corner[axis])));
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const room = Math.min((camera.width - 2 * MARGIN) / (right - left), (camera.height - 2 * MARGIN) / (bottom - top));
  const zoom = clamp(Math.floor(Math.log2(room / WORLD_PIXELS)) || 0, LEAST_ZOOM, MOST_FITTED_ZOOM);
  Object.assign(camera, { x: (left + right) / 2, y: (top + bottom) / 2, zoom });
}

/** The style that puts a box at these pixels. */
export const at = ({ x, y }, width, height = width) => ({
  left: `${Math.round(x)}px`,
  top: `${Math.round(y)}px`,
  ...(width !== undefined && { width: `${Math.round(width)}px`, height: `${Math.round(height)}px` }),
});
