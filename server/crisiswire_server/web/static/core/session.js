// Fetching what the address asks for, and keeping it current.

import { forgetCases, refreshCases } from "../cases/known.js";
import { askForToken } from "../frame/sign-in.js";
import { apiLanguage } from "../words/words.js";
import { SILENCE_MS, call, token } from "./api.js";
import { follow } from "./follow.js";
import { noteLook } from "./last-look.js";
import { Pages } from "./pages.js";
import { HOURS, isFiltered, queryOf } from "./query.js";
import { addressWith, filters, route } from "./route.js";
import { release } from "./steady.js";
import { FIRST_LIMITS, events, state, update } from "./state.js";

const POLL_MS = 3_000;
/** A longer list is read again less often. */
const ROWS_A_POLL = 100;
const PERIOD_MS = 60_000;

const LISTS = {
  cases: ({ cases }) => ["ListCases", "cases", cases, 50],
  map: ({ cases }) => ["ListCases", "cases", cases, 500],
  timeline: ({ request: { stream, filter } }) => ["GetTimeline", "entries", { stream, filter }, 0],
  search: ({ request: { stream, filter } }) => ["ListPosts", "posts", { stream, filter }],
  marks: ({ request: { stream } }) => ["ListMarks", "marks", { stream }],
};

let following = new AbortController();
let shown = {};
let listWanted = false;
let timelineOutdated = false;
let refreshes = 0;
let signingIn = false;

export function start() {
  addEventListener("hashchange", navigate);
  // A hidden tab gives up its connection, and costs the server nothing.
  document.addEventListener("visibilitychange", connect);
  events.addEventListener("ask", () => {
    state.asking = true;
    connect();
  });
  events.addEventListener("listChanged", () => state.list?.reload(release));
  events.addEventListener("change", () => state.waiting && !isFrozen() && show(state.waiting));
  repeat(listStreams, POLL_MS);
  repeat(refreshView, POLL_MS);
  repeat(() => [route().period, route().age].some((span) => HOURS.has(span)) && connect(), PERIOD_MS);
}

const isFrozen = () => state.paused || Boolean(state.sheet);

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
    if (!state.streams) state.scopes = (await call("GetCaller", {}, SILENCE_MS)).scopes;
  } catch (error) {
    if (error.reason === "PERMISSION_DENIED") signIn(error);
    else if (!state.query || error.code === "UNAUTHENTICATED") fail(error);
    return;
  }
  update({ streams });
  if (!state.query) navigate();
}

/** What is on show stays until the server has answered, unless it is another stream's or another view's. */
function navigate() {
  if (!route().stream && state.streams?.length) {
    history.replaceState(null, "", addressWith({ stream: state.streams[0].name }));
  }
  const { stream, view } = route();
  if (stream !== shown.stream) {
    forgetCases();
    Object.assign(state, { summary: null, refusal: null, limits: FIRST_LIMITS });
  }
  if (stream !== shown.stream || view !== shown.view) {
    state.list = null;
    scrollTo(0, 0);
  }
  if (location.hash !== shown.hash) state.sheet = null;
  shown = { stream, view, hash: location.hash };
  listWanted = true;
  update({ query: null, waiting: null, asking: true, shownView: view });
  connect();
}

async function connect() {
  following.abort();
  const { signal } = (following = new AbortController());
  const { stream, view } = route();
  if (document.hidden || signingIn || !state.streams) return;
  if (!stream) return update({ link: "live", heardAt: Date.now() });
  if (state.link === "live" && Date.now() - state.heardAt > SILENCE_MS) update({ link: "connecting" });
  const query = await queryOf(stream, filters()).catch((error) => ({ error }));
  if (signal.aborted) return;
  update({ query: query.error ? null : query });
  if (query.error) return fail(query.error);
  if (view in LISTS) openList(view, LISTS[view](query));
  const request = { ...query.request, ...state.limits, language: apiLanguage() };
  follow(request, signal, (summary) => hear(summary && { ...summary, query }), fail);
}

function openList(view, [method, field, request, pageSize]) {
  if (listWanted) {
    const { items = null, first = null } = state.list ?? {};
    state.list = Object.assign(new Pages(method, field, request, pageSize), { items, first });
    state.list.reload(release);
  } else if (view !== "search") state.list.request = request;
  listWanted = false;
}

/** Search results stay as they are until the reader searches again. */
async function refreshView() {
  if (state.link !== "live" || isFrozen()) return;
  const { list } = state;
  const due = ++refreshes % Math.ceil((list?.items?.length || 1) / ROWS_A_POLL) === 0;
  const wanted = { search: false, timeline: timelineOutdated }[route().view] ?? due;
  timelineOutdated = false;
  if (list && !list.loading && (wanted || list.error)) await list.reload(list.error ? release : update);
  await refreshCases();
}

function hear(summary) {
  state.heardAt = Date.now();
  if (!summary) return;
  timelineOutdated = true;
  Object.assign(state, { link: "live", refusal: null });
  if (isFrozen() && !state.asking) return update({ waiting: summary });
  if (state.asking && ["briefing", "map"].includes(route().view)) release();
  show(summary);
}

function show(summary) {
  if (route().view === "briefing" && !isFiltered(summary.query.request)) noteLook(summary);
  const first = state.asking;
  update({ summary, waiting: null, asking: false });
  if (first) setTimeout(refreshCases);
}

function fail(error) {
  if (error.code === "UNAUTHENTICATED") return signIn(error);
  if (error.code === "UNAVAILABLE") return update({ link: "lost" });
  if (["STREAM_NOT_FOUND", "PERMISSION_DENIED"].includes(error.reason)) forgetStream();
  update({ link: "refused", refusal: error });
}

function forgetStream() {
  forgetCases();
  Object.assign(state, { summary: null, waiting: null, query: null, list: null, sheet: null });
}

async function signIn(error) {
  if (signingIn) return;
  signingIn = true;
  following.abort();
  forgetStream();
  update({ streams: null, scopes: [], refusal: null, link: "connecting" });
  token.set(await askForToken(token.get() && error));
  signingIn = false;
  await listStreams();
}
