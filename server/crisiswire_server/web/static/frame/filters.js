// The filters of each view, and the note that says what they leave in.

import { button, form, h } from "../core/dom.js";
import { catchUp } from "../core/last-look.js";
import { ASSIGNED_TO, HOURS, areaOf, isFiltered } from "../core/query.js";
import { FILTERS, filters, go, isIdle, route } from "../core/route.js";
import { announce, state, update } from "../core/state.js";
import { formatTime, t } from "../words/words.js";
import { exportBriefing, exportCases } from "./exporting.js";
import { NEED_KINDS, field } from "./parts.js";

const CATEGORIES = [
  "AFFECTED_PEOPLE",
  "INFRASTRUCTURE",
  "CAUTION_AND_ADVICE",
  "AID",
  "SYMPATHY",
  "OTHER_INFORMATION",
  "UNRELATED",
].map((name) => `CATEGORY_${name}`);
const TIMES = ["from", "until"];
const LONGEST_QUERY = 250;

/** The address holds instants, so that a link means the same in every zone. The fields hold this browser's clock. */
function onClock(instant) {
  const date = new Date(instant);
  return new Date(date - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? "";
}

function apply() {
  const values = Object.fromEntries(new FormData(document.forms.filters));
  for (const name of TIMES) {
    // When clocks go back an hour comes twice, so a field that was left alone keeps its instant.
    const instant = values[name] === onClock(route()[name]) ? route()[name] : values[name];
    values[name] = values.period === "range" && instant && new Date(instant).toJSON();
  }
  if (isIdle(route())) values.period ||= route().period;
  go(values);
}

const worded = (values) => values.map((value) => [value, t(value)]);

function choices(name, { view, assignee }) {
  const people = new Set([...(state.list?.first?.assignees ?? []), assignee?.slice(ASSIGNED_TO.length)]);
  const person = (each) => [ASSIGNED_TO + each, each];
  return {
    period: worded([...HOURS.keys(), ...(view === "briefing" ? ["lastLook"] : []), "range"]),
    category: worded(CATEGORIES),
    kind: worded(NEED_KINDS),
    assignee: [[ASSIGNED_TO, t("nobody")], ...[...people].filter(Boolean).map(person)],
    age: [...HOURS].map(([value, hours]) => [value, t("olderThan", hours)]),
    order: worded(["CASE_ORDER_NEWEST", "CASE_ORDER_OLDEST"]),
  }[name];
}

function control(name, here) {
  const options = choices(name, here);
  if (options) {
    const option = ([value, label]) => h("option", { key: value, value }, label);
    const all = [["", t(`any ${name}`)], ...options].map(option);
    return h("select", { key: name, name, "aria-label": t(name), onchange: apply }, all);
  }
  if (TIMES.includes(name)) {
    const input = h("input", { name, type: "datetime-local", max: "9999-12-31T00:00" });
    return here.period === "range" && field(t(name), input, { key: name });
  }
  const text = { key: name, name, type: "search", maxlength: LONGEST_QUERY };
  const typed = ["place", "words", "author"].includes(name);
  return typed && h("input", { ...text, placeholder: t(name), "aria-label": t(name) });
}

export function filterForm() {
  const here = route();
  const inUse = Object.keys(filters()).filter((name) => name !== "status");
  const clear = () => go(Object.fromEntries(inUse.map((name) => [name, ""])));
  const open = state.filtersOpen || here.view === "search";
  const toggle = { class: "toggle", "aria-expanded": String(open), hidden: here.view === "search" };
  const save = { briefing: exportBriefing, map: exportBriefing, cases: exportCases }[here.view];
  return form(
    { key: here.view, id: "filters", class: open ? "filters open" : "filters", role: "search" },
    apply,
    button(inUse.length ? t("filtersInUse", inUse.length) : t("filters"), () => update({ filtersOpen: !open }), toggle),
    FILTERS[here.view].map((name) => control(name, here)),
    h("button", { class: "apply" }, t(here.view === "search" ? "search" : "apply")),
    inUse.length > 0 && button(t("clear"), clear, { class: "clear" }),
    save && button(t("export"), save, { class: "export", disabled: !state.query }),
  );
}

let filled = {};

/** Only when the address changes, so that a live update never overwrites what is being typed. */
export function fillFilters() {
  const [fields, streams] = [document.forms.filters, document.getElementById("stream")];
  if (streams && streams.value !== route().stream) streams.value = route().stream;
  if (!fields || (filled.fields === fields && filled.hash === location.hash)) return;
  filled = { fields, hash: location.hash };
  for (const each of fields.querySelectorAll("[name]")) {
    each.value = TIMES.includes(each.name) ? onClock(route()[each.name]) : (route()[each.name] ?? "");
    if (each.selectedIndex < 0) each.selectedIndex = 0;
  }
}

/** On the briefing it describes the summary on show, which may be older than the address. */
export function filterNote() {
  const { view, area } = route();
  const summary = view === "briefing" && state.summary;
  const { request, quiet } = (summary || state).query ?? {};
  if (!request || view === "marks") return null;
  const { startTime, endTime } = request.filter;
  const narrowed = summary && (isFiltered(request) || request.since);
  const markRead = () => {
    catchUp(summary);
    announce("ask");
  };
  const sentences = [
    narrowed && t(request.since ? "newPosts" : "matching", summary.matchedCount),
    quiet && t("quiet"),
    startTime && t("writtenFrom", formatTime(startTime)),
    request.filter.area && t("inArea"),
    narrowed && (endTime ? t("figuresThen", formatTime(endTime)) : t("figuresWhole")),
    narrowed && summary.sampled && t("sampled"),
  ].filter(Boolean);
  const buttons = [
    narrowed && request.since && button(t("markRead"), markRead),
    request.filter.area && areaOf(area) && button(t("clearArea"), () => go({ area: "" })),
  ];
  return sentences.length > 0 && h("p", { class: "narrowed held" }, sentences.join(" "), buttons);
}
