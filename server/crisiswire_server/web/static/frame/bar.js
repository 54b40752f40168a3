// The bar: streams, views, whether the page is current, and what it is keeping back.

import { token } from "../core/api.js";
import { button, h } from "../core/dom.js";
import { FILTERS, address, addressWith, route } from "../core/route.js";
import { state, update } from "../core/state.js";
import { isCramped, kept, release } from "../core/steady.js";
import { explain, formatTime, language, switchLanguage, t } from "../words/words.js";
import { signOut } from "./sign-in.js";

export function status() {
  if (state.link !== "live") return state.link;
  return (state.waiting ?? state.summary)?.stale ? "stale" : state.paused ? "paused" : "live";
}

export function newCalls() {
  const shown = new Set(state.summary?.needs.map((need) => need.caseId));
  return kept.calls + (state.waiting?.needs.filter((need) => !shown.has(need.caseId)).length ?? 0);
}

export function bar() {
  const here = route();
  const tab = (view) => h("a", { href: addressWith({ view }), "aria-current": view === here.view && "page" }, t(view));
  const pause = () => {
    update({ paused: !state.paused });
    if (!state.paused) release();
  };
  return h(
    "header",
    { class: "bar" },
    button(t("skip"), () => document.querySelector("main").focus(), { class: "skip" }),
    h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }),
    h("strong", null, "Crisiswire"),
    state.streams?.length > 0 && streams(here),
    here.stream && h("nav", { class: "tabs", "aria-label": t("views") }, Object.keys(FILTERS).map(tab)),
    h("div", { class: "news", "aria-live": "polite" }, news()),
    h("span", { class: `status ${status()}`, role: "status" }, t(status())),
    here.stream && button(t(state.paused ? "resume" : "pause"), pause, { class: "pause" }),
    button(t("otherLanguage"), switchLanguage, { class: "language", lang: language() === "zh" ? "en" : "zh" }),
    token.get() && button(t("signOut"), signOut, { class: "leave" }),
  );
}

function streams({ stream, view }) {
  const names = new Set([...state.streams.map(({ name }) => name), stream].filter(Boolean));
  const onchange = ({ target }) => (location.hash = address({ stream: target.value, view }));
  const option = (name) => h("option", { key: name, value: name }, name);
  return h("select", { id: "stream", "aria-label": t("stream"), onchange }, [...names].map(option));
}

function news() {
  const { summary, waiting, paused } = state;
  const posts = paused && waiting ? waiting.postCount - summary.postCount : 0;
  const updates = kept.others || Number(isCramped());
  const label =
    (newCalls() > 0 && t("newCalls", newCalls())) ||
    (posts > 0 && t("postsWaiting", posts)) ||
    (updates > 0 && t("updates", updates));
  const showAll = () => {
    update({ paused: false });
    release();
  };
  return label && button(t("showNews", label), showAll, { class: newCalls() ? "pill urgent" : "pill" });
}

export function warning() {
  const lost = [t("lostWarning"), state.heardAt && t("lastHeard", formatTime(state.heardAt))];
  const sentences = { stale: [t("staleWarning")], refused: [explain(state.refusal)], lost }[status()];
  const unapplied = sentences && state.asking && state.summary && t("unapplied");
  return h(
    "div",
    { class: "warning", role: "alert" },
    sentences && [...sentences, unapplied].filter(Boolean).join(" "),
  );
}
