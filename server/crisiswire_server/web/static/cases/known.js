// The latest that the page has heard of each case on show. A summary's needs carry no status or version.

import { call } from "../core/api.js";
import { route } from "../core/route.js";
import { state, update } from "../core/state.js";

const MOST_IDS = 1000;

let known = new Map();

export const forgetCases = () => (known = new Map());

/** Gives the newer of this and what was known: a list that was asked for before a change may arrive after it. */
export function remember(heard) {
  if (!(Number(known.get(heard.id)?.version) > Number(heard.version))) known.set(heard.id, heard);
  return known.get(heard.id);
}

export const knownCase = (id) => known.get(id);

/** For the rows that the view's own list does not bring. A case that is not found was merged or erased. */
export async function refreshCases() {
  const before = known;
  const listed = new Set(state.list?.field === "cases" ? state.list.items?.map(({ id }) => id) : []);
  const shown = [...document.querySelectorAll("[data-case]")].map((row) => row.dataset.case);
  const ids = shown.filter((id) => !listed.has(id)).slice(0, MOST_IDS);
  if (!ids.length) return;
  const request = { stream: route().stream, filter: { ids }, pageSize: MOST_IDS };
  // The connection's state is told by the summary, and the next refresh tries again.
  const page = await call("ListCases", request).catch(() => null);
  if (!page || known !== before) return;
  const found = new Set(page.cases.map((each) => remember(each).id));
  if (!page.nextPageToken) for (const id of ids) if (!found.has(id)) known.set(id, { id, gone: true });
  update();
}
