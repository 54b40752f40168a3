// All that the page knows. Each change redraws it.

export const FIRST_LIMITS = { maxItems: 20, maxNeeds: 10 };

export const state = {
  streams: null,
  scopes: [],
  /** "connecting", "live", "lost" or "refused". */
  link: "connecting",
  heardAt: null,
  /** Why the server refuses the summary. */
  refusal: null,
  /** What the address asks for, as the API takes it. */
  query: null,
  limits: FIRST_LIMITS,
  /** The summary on show, with the `query` that it answers. */
  summary: null,
  /** A newer one, kept back by a pause or an open sheet. */
  waiting: null,
  /** The reader has asked for another summary, which has not come yet. */
  asking: false,
  paused: false,
  /** What the view lists, if it is not the briefing. */
  list: null,
  /** The view that `list` belongs to. The address changes a moment sooner. */
  shownView: null,
  /** The side panel: its `title`, and `draw` for its contents. */
  sheet: null,
  filtersOpen: false,
};

export const may = (scope) => state.scopes.includes(scope);

export const events = new EventTarget();
export const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export function update(changes) {
  Object.assign(state, changes);
  announce("change");
}
