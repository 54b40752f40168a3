// Fetching what the address asks for, and keeping it current.

import { SILENCE_MS, call, token } from "./api.js";
import { follow } from "./follow.js";
import { noteLook } from "./last-look.js";
import { Pages } from "./pages.js";
import { PERIOD_HOURS, isFiltered, queryOf } from "./query.js";
import { address, route } from "./route.js";
import { askForToken } from "./sign-in.js";
import { FIRST_LIMITS, events, state, update } from "./state.js";

const STREAMS_MS = 3_000;
const LIST_MS = 10_000;
const PERIOD_MS = 60_000;

let following = new AbortController();
let shown = {};
let listOutdated = false;
let signingIn = false;

export function start() {
  addEventListener("hashchange", navigate);
  // A hidden tab gives up its connection, and costs the server nothing.
  document.addEventListener("visibilitychange", connect);
  events.addEventListener("ask", connect);
  events.addEventListener("corrected", () => state.list?.reload());
  repeat(listStreams, STREAMS_MS);
  repeat(refreshList, LIST_MS);
  repeat(() => PERIOD_HOURS.has(route().period) && connect(), PERIOD_MS);
}

async function repeat(work, milliseconds) {
  if (!document.hidden && !signingIn) await work();
  setTimeout(() => repeat(work, milliseconds), milliseconds);
}

async function listStreams() {
  const streams = [];
  try {
    let pageToken = "";
    do {
      const page = await call("ListStreams", { pageSize: 1000, pageToken }, SILENCE_MS);
      streams.push(...page.streams);
      pageToken = page.nextPageToken;
    } while (pageToken);
  } catch (error) {
    if (error.reason === "PERMISSION_DENIED") signIn(error);
    else if (!state.query || error.code === "UNAUTHENTICATED") fail(error);
    return;
  }
  update({ streams });
  if (!state.query) navigate();
}

function navigate() {
  if (!route().stream && state.streams?.length) {
    history.replaceState(null, "", address({ ...route(), stream: state.streams[0].name }));
  }
  const { view, ...selection } = route();
  if (address(selection) !== shown.selection) {
    update({ summary: null, query: null, refusal: null, evidence: null, limits: FIRST_LIMITS });
  }
  shown = { selection: address(selection) };
  update({ list: null });
  connect();
}

async function connect() {
  following.abort();
  const { signal } = (following = new AbortController());
  if (document.hidden || signingIn || !state.streams) return;
  if (!route().stream) return update({ link: "live", heardAt: Date.now() });
  if (state.link === "live" && Date.now() - state.heardAt > SILENCE_MS) update({ link: "connecting" });
  const asked = await queryOf(route()).catch((error) => ({ error }));
  if (signal.aborted) return;
  if (asked.error) {
    update({ query: null });
    return fail(asked.error);
  }
  update(asked);
  if (!state.list) update({ list: openList(route().view, asked.query) });
  else if (state.list.request.filter) state.list.request.filter = asked.query.filter;
  follow({ ...asked.query, ...state.limits }, signal, hear, fail);
}

function openList(view, { stream, filter }) {
  if (view === "timeline") return new Pages("GetTimeline", "entries", { stream, filter }, false);
  if (view === "search") return new Pages("ListPosts", "posts", { stream, filter });
  return view === "marks" ? new Pages("ListMarks", "marks", { stream }) : null;
}

/** Search results stay as they are until the reader searches again. */
async function refreshList() {
  const wanted = state.list?.error || { timeline: listOutdated, marks: true }[route().view];
  if (!wanted || state.link !== "live" || state.list?.loading) return;
  listOutdated = false;
  await state.list?.reload();
}

function hear(summary) {
  state.heardAt = Date.now();
  if (!summary) return;
  listOutdated = true;
  if (route().view === "briefing" && !isFiltered(state.query)) noteLook(summary);
  update({ summary, link: "live", refusal: null });
}

function fail(error) {
  if (error.code === "UNAUTHENTICATED") signIn(error);
  else if (error.code === "UNAVAILABLE") update({ link: "lost" });
  else update({ link: "refused", refusal: error, summary: null });
}

async function signIn(error) {
  if (signingIn) return;
  signingIn = true;
  following.abort();
  update({ streams: null, summary: null, query: null, list: null, evidence: null, refusal: null, link: "connecting" });
  token.set(await askForToken(token.get() && error));
  signingIn = false;
  await listStreams();
}
