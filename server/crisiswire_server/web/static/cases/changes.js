// Changing a case. Each change names the version that the reader saw, so nobody's work is overwritten.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { update } from "../core/state.js";
import { notify } from "../frame/dialogs.js";
import { coordinates, field, isSet, joined } from "../frame/parts.js";
import { explain, t } from "../words/words.js";
import { remember } from "./known.js";

const resolving = new Set();

export const actor = () => localStorage.getItem("actor") ?? "";

export function actorField() {
  const onchange = ({ target }) => localStorage.setItem("actor", target.value.trim());
  return field(t("yourName"), h("input", { value: actor(), maxlength: 100, onchange }), { class: "actor" });
}

export function describe(change) {
  const { action, status, assignee, note, place, dismissedFlag, caseId, otherCaseId } = change;
  if (action !== "CASE_ACTION_UPDATED") return t(action, caseId, otherCaseId);
  return joined([
    assignee !== undefined && (assignee ? t("assignedTo", assignee) : t("unassigned")),
    isSet(status) && !assignee && t(status),
    place && t("pair", t("place"), joined([place.address, place.point && coordinates(place.point)])),
    dismissedFlag && t("flagDismissed"),
    note && t("note"),
  ]);
}

/** Says who came first, and what they did. */
function conflict({ id, history }) {
  const timeOf = (change) => Date.parse(change.undoTime ?? change.createTime);
  const last = history.toSorted((one, other) => timeOf(one) - timeOf(other)).at(-1);
  if (!last) return t("CASE_CHANGED");
  const what = last.undoTime ? t("undid", describe(last)) : describe(last);
  return t("conflict", (last.undoTime ? last.undoActor : last.actor) || t("somebody"), id, what);
}

/** Gives the `answer`, or else the `problem` in words; and the case as it is `now`, if that is known. */
export async function changeCase(method, { id, version }, fields, stream) {
  try {
    const answer = await call(method, { stream, caseId: id, version, actor: actor(), ...fields });
    return { answer, now: answer.case && remember(answer.case) };
  } catch (error) {
    const asked = error.reason === "CASE_CHANGED" && call("GetCase", { stream, caseId: id }).catch(() => null);
    const now = (await asked)?.case;
    const overtaken = now && (now.id !== id || now.version !== version);
    return overtaken ? { problem: conflict(now), now: remember(now) } : { problem: explain(error) };
  } finally {
    update();
  }
}

/** From a list, where the notice is all that tells of it. */
export async function resolve(seen, name) {
  if (resolving.has(seen.id)) return;
  const { stream } = route();
  resolving.add(seen.id);
  const { answer, problem } = await changeCase("UpdateCase", seen, { status: "CASE_STATUS_RESOLVED" }, stream);
  resolving.delete(seen.id);
  if (problem) return notify(problem);
  notify(t("caseResolved", seen.id, name), async () => {
    const undone = await changeCase("UndoCaseChange", answer.case, { changeId: answer.case.history.at(-1).id }, stream);
    notify(undone.problem ?? t("undone"));
  });
}
