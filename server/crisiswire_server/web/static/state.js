// All that the page knows. Each change redraws it.

export const FIRST_LIMITS = { maxItems: 20, maxNeeds: 10 };

export const state = {
  streams: null,
  /** "connecting", "live", "lost" or "refused". */
  link: "connecting",
  heardAt: null,
  /** Why the server refuses the summary. */
  refusal: null,
  summary: null,
  /** The stream, filter and `since` that the address asks for, as the API takes them. */
  query: null,
  /** The period is counted back from the newest post, because there is none in the period before now. */
  quiet: false,
  limits: FIRST_LIMITS,
  /** What the timeline, search or marks view lists. */
  list: null,
  evidence: null,
  chartKind: null,
  filtersOpen: false,
};

export const events = new EventTarget();
export const announce = (name) => events.dispatchEvent(new Event(name));

export function update(changes) {
  Object.assign(state, changes);
  announce("change");
}
