// The live briefing: figures, urgent needs and the summary's lines.

import { chartPanel } from "./chart.js";
import { mark } from "./corrections.js";
import { button, h } from "./dom.js";
import { evidenceButton } from "./evidence.js";
import { figureTiles } from "./figures.js";
import { badge, meta, panel, postText, support, time, verdictBadge } from "./parts.js";
import { announce, state, update } from "./state.js";
import { t } from "./words.js";

const MOST = { maxItems: 500, maxNeeds: 2000 };

export function briefing(summary) {
  const side = h("div", { class: "column" }, chartPanel(summary.figures), lines(summary));
  return [figureTiles(summary.figures), h("div", { class: "columns" }, needs(summary), side)];
}

function moreButton(limit, label) {
  const more = () => {
    update({ limits: { ...state.limits, [limit]: Math.min(state.limits[limit] * 2, MOST[limit]) } });
    announce("ask");
  };
  return state.limits[limit] < MOST[limit] && button(label, more, { class: "more" });
}

const rows = (items, row, whenEmpty) =>
  items.length ? h("ol", { class: "rows" }, items.map(row)) : h("p", { class: "empty" }, whenEmpty);

function needs({ needs: open, needCount }) {
  const count = open.length > 0 && h("span", { class: "count" }, t("shownOf", open.length, needCount));
  const more = needCount > open.length && moreButton("maxNeeds", t("moreNeeds"));
  return panel("needs", t("needs"), count, rows(open, needRow, t("noNeeds")), more);
}

function needRow(need) {
  const kinds = need.kinds.length ? need.kinds.map((kind) => t(kind)) : [t("call")];
  return h(
    "li",
    { key: need.postIds[0] },
    h(
      "div",
      { class: "particulars" },
      kinds.map((kind) => badge(kind, "urgent")),
      need.place && h("bdi", { class: "place", title: t("place") }, need.place),
      need.contacts.map((contact) => h("bdi", { class: "contact", title: t("contact") }, contact)),
    ),
    postText(need.text, "clipped"),
    meta(
      time(need.createTime),
      evidenceButton(support(need), kinds.join(" · "), need),
      verdictBadge(need),
      button(t("mark VERDICT_RESOLVED"), () => mark(need.postIds[0], "VERDICT_RESOLVED"), { class: "resolve" }),
    ),
  );
}

function lines({ items }) {
  const more = items.length >= state.limits.maxItems && moreButton("maxItems", t("moreLines"));
  return panel("lines", t("lines"), null, rows(items, lineRow, t("noLines")), more);
}

function lineRow(item) {
  return h("li", { key: item.postIds[0] }, line(item, time(item.createTime)));
}

export function line(item, when) {
  return [
    postText(item.text),
    meta(
      when,
      evidenceButton(support(item), t(item.category), item),
      h("span", null, t(item.category)),
      verdictBadge(item),
      item.edited && h("details", null, h("summary", null, t("edited")), postText(item.originalText, "quoted")),
    ),
  ];
}
