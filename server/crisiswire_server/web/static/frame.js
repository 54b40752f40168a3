// What surrounds every view: the bar, the streams, the tabs, and the warning that the page is not current.

import { token } from "./api.js";
import { briefing } from "./briefing.js";
import { button, h } from "./dom.js";
import { exportBriefing } from "./exporting.js";
import { filterForm, filterNote } from "./filters.js";
import { marks } from "./marks.js";
import { postList } from "./posts.js";
import { VIEWS, address, route } from "./route.js";
import { signOut } from "./sign-in.js";
import { state, update } from "./state.js";
import { timeline } from "./timeline.js";
import { explain, formatTime, language, number, switchLanguage, t, timeZone } from "./words.js";

export function frame() {
  const status = state.link === "live" && state.summary?.stale ? "stale" : state.link;
  return [
    button(t("skip"), () => document.querySelector("main").focus(), { class: "skip" }),
    h("div", { class: "top" }, bar(status), h("div", { class: "warning", role: "alert" }, warning(status))),
    streams(),
    h("main", { class: `main ${status}`, tabindex: -1 }, state.streams && (route().stream ? stream() : welcome())),
  ];
}

function bar(status) {
  return h(
    "header",
    { class: "bar" },
    h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }),
    h("strong", null, "Crisiswire"),
    h("span", { class: `status ${status}`, role: "status" }, t(status)),
    button(t("otherLanguage"), switchLanguage, { lang: language() === "zh" ? "en" : "zh" }),
    token.get() && button(t("signOut"), signOut),
  );
}

function warning(status) {
  if (status === "stale") return t("staleWarning");
  if (status === "refused") return explain(state.refusal);
  return status === "lost" && [t("lostWarning"), " ", state.heardAt && t("lastHeard", formatTime(state.heardAt))];
}

function streams() {
  const { stream: current, view } = route();
  const link = ({ name, postCount }) =>
    h(
      "a",
      { key: name, href: address({ stream: name, view }), "aria-current": name === current && "page" },
      h("bdi", null, name),
      h("small", null, number(name === state.summary?.stream ? state.summary.postCount : postCount)),
    );
  return h(
    "nav",
    { class: "streams", "aria-label": t("streams") },
    h("h2", null, t("streams")),
    state.streams?.map(link),
  );
}

const welcome = () => h("div", { class: "welcome" }, h("h1", null, t("noStreams")), h("p", null, t("howToStart")));

function stream() {
  const { summary, filtersOpen } = state;
  const here = route();
  const tab = (view) =>
    h("a", { href: address({ ...here, view }), "aria-current": view === here.view && "page" }, t(view));
  const facts = summary && [
    t("posts", summary.postCount),
    t("situational", summary.situationalCount),
    summary.unreadableCount > 0 && t("unreadable", summary.unreadableCount),
    t("timesIn", timeZone()),
  ];
  const toggle = {
    class: "toggle",
    "aria-expanded": String(filtersOpen),
    hidden: ["search", "marks"].includes(here.view),
  };
  return [
    h(
      "header",
      { class: "heading" },
      h("h1", { dir: "auto" }, here.stream),
      h("p", null, facts?.filter(Boolean).join(" · ")),
      button(t("filters"), () => update({ filtersOpen: !filtersOpen }), toggle),
      button(t("export"), exportBriefing, { disabled: !summary }),
    ),
    h("nav", { class: "tabs", "aria-label": t("views") }, VIEWS.map(tab)),
    filterForm(),
    filterNote(),
    h("div", { key: here.view, class: "view" }, contents(here.view)),
  ];
}

function contents(view) {
  const { summary, list, refusal } = state;
  if (view === "briefing" && summary) return briefing(summary);
  if (view === "timeline" && list?.field === "entries") return timeline(list);
  if (view === "search" && list?.field === "posts") return postList("results", t("results"), list);
  if (view === "marks" && list?.field === "marks") return marks(list);
  return !refusal && h("p", { class: "empty" }, t("loading"));
}
