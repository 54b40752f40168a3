// Small pieces that every view shares.

import { h } from "./dom.js";
import { formatTime, number, t } from "./words.js";

export const isMarked = ({ verdict }) => Boolean(verdict) && verdict !== "VERDICT_UNSPECIFIED";

export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

export const verdictBadge = (claim) => isMarked(claim) && badge(t(claim.verdict), claim.verdict);

export const time = (instant) => h("time", { datetime: instant }, formatTime(instant));

export const meta = (...parts) => h("div", { class: "meta" }, parts);

export const postText = (text, tone = "") =>
  h("p", { class: `text ${tone}`, dir: "auto", lang: /\p{Script=Han}/u.test(text) ? "zh" : "en" }, text);

export const support = ({ postCount, authorCount }) => `${t("posts", postCount)} · ${t("authors", authorCount)}`;

export const amount = ({ qualifier, value }) => `${qualifier && t(qualifier)} ${number(value)}`.trim();

export function panel(name, title, aside, ...body) {
  const heading = h("header", null, h("h2", { id: `${name}-title` }, title), aside);
  return h("section", { class: `${name} panel`, "aria-labelledby": `${name}-title`, tabindex: -1 }, heading, body);
}
