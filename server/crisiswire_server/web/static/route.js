// The stream, view and filters live in the address, so Back, reloading and sharing a link all work.

export const FILTER_FIELDS = ["period", "from", "until", "category", "place", "words"];
export const VIEWS = ["briefing", "timeline", "search", "marks"];

export function route() {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { ...fields, view: VIEWS.includes(fields.view) ? fields.view : VIEWS[0] };
}

export const address = (fields) => `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

export function go(fields) {
  if (address(fields) === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = address(fields);
}
