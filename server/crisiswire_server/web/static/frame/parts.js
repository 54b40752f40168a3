// Small pieces that every view shares.

import { h } from "../core/dom.js";
import { state } from "../core/state.js";
import { formatTime, number, t } from "../words/words.js";

export const NEED_KINDS = ["RESCUE", "MEDICINE", "BLOOD", "WATER", "SHELTER", "MISSING_PERSON", "GOODS"].map(
  (name) => `NEED_KIND_${name}`,
);

export const isSet = (value) => Boolean(value) && !value.endsWith("_UNSPECIFIED");

export const joined = (parts) => parts.filter(Boolean).join(" · ");

export const badge = (text, tone = "") => h("span", { class: `badge ${tone}`, title: text }, text);

export const verdictBadge = ({ verdict }) => isSet(verdict) && badge(t(verdict), verdict);

export const time = (instant) => instant && h("time", { datetime: instant }, formatTime(instant));

/** The briefing states its own date, so times of that day go without. */
export const briefTime = (instant) =>
  instant &&
  h(
    "time",
    { datetime: instant, title: formatTime(instant) },
    formatTime(instant, state.shownView === "briefing" && state.summary?.asOfTime),
  );

export const meta = (...parts) => h("div", { class: "meta" }, parts);

export const postText = (text, tone = "") =>
  h("p", { class: `text ${tone}`, dir: "auto", lang: /\p{Script=Han}/u.test(text) ? "zh" : "en" }, text);

export const support = ({ postCount, authorCount }) =>
  joined([t("posts", postCount), postCount > 1 && authorCount > 0 && t("authors", authorCount)]);

export const amount = ({ qualifier, value }) => `${qualifier && t(qualifier)} ${number(value)}`.trim();

export const placeName = (place) => place?.name || place?.text || "";

export const hasPosition = (place) => place?.latitude !== undefined;

export const coordinates = ({ latitude, longitude }) => `${latitude.toFixed(5)}, ${longitude.toFixed(5)}`;

/** Only a spot is given in degrees: a town's would pass for an address. */
export function whereabouts(place) {
  if (!hasPosition(place)) return t("noPosition");
  if (place.precision === "PRECISION_SPOT") return t("PRECISION_SPOT", coordinates(place));
  return t(place.precision, placeName(place));
}

/** A phone can ring it. Elsewhere a click selects it. */
export function contact(written) {
  const href = matchMedia("(pointer: coarse)").matches && `tel:${written.normalize("NFKC").replace(/[^+\d]/g, "")}`;
  return h("a", { class: "contact", dir: "ltr", title: t("contact"), href }, written);
}

export const count = (text) => h("span", { class: "count" }, text);

export const empty = (text) => h("p", { class: "empty" }, text);

export const plainRows = (row) => (items) => (items.length ? h("ol", { class: "rows" }, items.map(row)) : null);

export const field = (label, control, attributes) => h("label", attributes, h("span", null, label), control);

export const tick = (label, attributes) =>
  h("label", { class: "tick" }, h("input", { type: "checkbox", ...attributes }), label);

export function panel(name, title, aside, ...body) {
  const id = `${name.split(" ")[0]}-title`;
  const heading = h("header", null, h("h2", { id }, title), aside);
  return h("section", { class: `${name} panel`, "aria-labelledby": id, tabindex: -1 }, heading, body);
}
