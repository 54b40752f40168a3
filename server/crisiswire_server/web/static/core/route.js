// The stream, view and filters live in the address, so Back, reloading and sharing a link all work.

const PERIOD = ["period", "from", "until"];
const OF_POSTS = [...PERIOD, "category", "place", "words", "author", "area"];

/** Each view, and the filters that it obeys. The others stay in the address for the views that do. */
export const FILTERS = {
  briefing: [...OF_POSTS, "event"],
  cases: [...PERIOD, "place", "kind", "assignee", "age", "order", "status", "area", "event"],
  map: [...PERIOD, "place", "kind", "event"],
  timeline: OF_POSTS,
  search: OF_POSTS,
  marks: [],
};

export function route() {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { ...fields, view: Object.hasOwn(FILTERS, fields.view) ? fields.view : "briefing" };
}

/** "Since I last looked" narrows only the briefing. */
export const isIdle = ({ view, period }) => period === "lastLook" && view !== "briefing";

export function filters() {
  const here = route();
  if (isIdle(here)) delete here.period;
  return Object.fromEntries(FILTERS[here.view].filter((name) => here[name]).map((name) => [name, here[name]]));
}

export const address = (fields) => `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

export const addressWith = (changes) => address({ ...route(), ...changes });

export function go(changes) {
  if (addressWith(changes) === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = addressWith(changes);
}
