// The filters, which every view but the marks obeys, and the note that says what they leave in.

import { button, h } from "./dom.js";
import { catchUp } from "./last-look.js";
import { PERIOD_HOURS, isFiltered } from "./query.js";
import { FILTER_FIELDS, go, route } from "./route.js";
import { announce, state } from "./state.js";
import { formatTime, t } from "./words.js";

const PERIODS = [...PERIOD_HOURS.keys(), "lastLook", "range"];
const CATEGORIES = [
  "AFFECTED_PEOPLE",
  "INFRASTRUCTURE",
  "CAUTION_AND_ADVICE",
  "AID",
  "SYMPATHY",
  "OTHER_INFORMATION",
  "UNRELATED",
];
const LONGEST_QUERY = 250;

export function filterForm() {
  const { stream, view, period, ...chosen } = route();
  const apply = (event) => {
    event.preventDefault();
    go({ stream, view, ...Object.fromEntries(new FormData(document.forms.filters)) });
  };
  const field = (name, control) => h("label", { key: name, class: name }, h("span", null, t(name)), control);
  const input = (name, type) => field(name, h("input", { name, type, maxlength: LONGEST_QUERY }));
  const select = (name, any, values) => {
    const options = values.map((value) => h("option", { value }, t(value)));
    return field(name, h("select", { name, onchange: apply }, h("option", { value: "" }, t(any)), options));
  };
  const inUse = Boolean(period) || FILTER_FIELDS.some((name) => chosen[name]);
  const open = state.filtersOpen || view === "search";
  return h(
    "form",
    {
      id: "filters",
      class: open ? "filters open" : "filters",
      role: "search",
      hidden: view === "marks",
      onsubmit: apply,
    },
    select("period", "allTime", PERIODS),
    period === "range" && [input("from", "datetime-local"), input("until", "datetime-local")],
    select(
      "category",
      "allCategories",
      CATEGORIES.map((name) => `CATEGORY_${name}`),
    ),
    input("place", "search"),
    input("words", "search"),
    h("button", { class: "primary" }, t(view === "search" ? "search" : "apply")),
    inUse && button(t("clear"), () => go({ stream, view })),
  );
}

let filled = {};

/** Only when the address changes, so that a live update never overwrites what is being typed. */
export function fillFilters() {
  const form = document.forms.filters;
  if (!form || (filled.form === form && filled.hash === location.hash)) return;
  filled = { form, hash: location.hash };
  for (const name of FILTER_FIELDS) {
    if (form.elements[name]) form.elements[name].value = route()[name] ?? "";
  }
}

export function filterNote() {
  const { query, summary, quiet } = state;
  const { view } = route();
  if (!query || view === "marks" || !(isFiltered(query) || query.since)) return null;
  const { startTime, endTime } = query.filter;
  const briefed = view === "briefing" && summary;
  const markRead = () => {
    catchUp(summary);
    announce("ask");
  };
  const sentences = [
    briefed && t(query.since ? "newPosts" : "matching", summary.matchedCount),
    query.since && view !== "briefing" && t("lastLookElsewhere"),
    quiet && t("quiet"),
    startTime && t("writtenFrom", formatTime(startTime)),
    briefed && (endTime ? t("figuresThen", formatTime(endTime)) : t("figuresWhole")),
    briefed && summary.sampled && t("sampled"),
  ].filter(Boolean);
  const read = briefed && query.since && button(t("markRead"), markRead);
  return sentences.length > 0 && h("p", { class: "narrowed" }, sentences.join(" "), " ", read);
}
