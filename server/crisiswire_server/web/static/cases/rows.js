// A call for help, as the briefing, the queue and the map list it.

import { action, button, h } from "../core/dom.js";
import { may } from "../core/state.js";
import { justMoved } from "../core/steady.js";
import { notify } from "../frame/dialogs.js";
import { badge, briefTime, contact, isSet, joined, meta, postText, verdictBadge } from "../frame/parts.js";
import { quote } from "../posts/corrections.js";
import { t } from "../words/words.js";
import { resolve } from "./changes.js";
import { knownCase, remember } from "./known.js";
import { openCase } from "./sheet.js";

/** A case whose posts are all erased has no call. */
export const NO_CALL = { kinds: [], contacts: [], vulnerable: [], postIds: [], text: "", postCount: "0" };

const isClosed = ({ status, flag, gone }) =>
  gone || (["CASE_STATUS_RESOLVED", "CASE_STATUS_NOT_A_CALL"].includes(status) && flag !== "CASE_FLAG_FRESH_PLEA");

export const particulars = ({ kinds, place, people, vulnerable, contacts }) =>
  h(
    "div",
    { class: "particulars" },
    (kinds.length ? kinds : ["call"]).map((kind) => badge(t(kind), "urgent")),
    place && h("bdi", { class: "place", title: t("place") }, place),
    people > 0 && h("span", { class: "people" }, t("people", people)),
    vulnerable.map((words) => badge(words, "doubt")),
    contacts.map(contact),
  );

export function standing({ status, assignee, flag, gone }) {
  if (gone) return badge(t("caseGone"));
  const assigned = status === "CASE_STATUS_ASSIGNED";
  return [
    isSet(flag) && badge(t(flag), "flag"),
    isSet(status) && status !== "CASE_STATUS_OPEN" && badge((assigned && assignee) || t(status), `state ${status}`),
  ];
}

export function caseRow(listed) {
  remember(listed);
  return callRow({ ...NO_CALL, ...listed.call, caseId: listed.id, createTime: listed.startTime });
}

export function callRow(need) {
  const id = need.caseId;
  const seen = knownCase(id) ?? { id, version: "0" };
  const closed = isClosed(seen);
  const press = () =>
    closed || (justMoved(id) ? notify(t("justMoved")) : resolve(seen, quote(need.place || need.text)));
  const notes = seen.history?.filter((change) => change.note && !change.undoTime).length;
  const label = joined([
    t("caseNumber", id),
    need.postCount > 1 && t("posts", need.postCount),
    notes && t("notes", notes),
  ]);
  return h(
    "li",
    { class: closed ? "call closed" : "call", "data-case": id },
    particulars(need),
    postText(need.text || t("postsErased"), "clipped"),
    meta(
      button(label, () => openCase(id), { class: "link", "aria-haspopup": "dialog" }),
      briefTime(need.createTime),
      need.verdict === "VERDICT_VERIFIED" && verdictBadge(need),
      standing(seen),
      may("write") && action(t("resolve"), press, { class: "resolve", "aria-disabled": closed && "true" }),
    ),
  );
}
