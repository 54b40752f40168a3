// Changing a case. Each change names the version that the reader saw, so nobody's work is overwritten.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { update } from "../core/state.js";
import { notify, notifyOfFailure } from "../frame/dialogs.js";
import { coordinates, field, isSet, joined } from "../frame/parts.js";
import { t } from "../words/words.js";
import { remember } from "./known.js";

const underWay = new Set();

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

/** Gives the `answer`; or else the `problem`, with the case as it is `now` if somebody came first. */
export async function changeCase(method, { id, version }, fields, stream = route().stream) {
  if (underWay.has(id)) return {};
  underWay.add(id);
  try {
    const answer = await call(method, { stream, caseId: id, version, actor: actor(), ...fields });
    return { answer, now: answer.case && remember(answer.case) };
  } catch (error) {
    const asked = error.reason === "CASE_CHANGED" && call("GetCase", { stream, caseId: id }).catch(() => null);
    const now = (await asked)?.case;
    return now && now.version !== version ? { problem: conflict(now), now: remember(now) } : { error };
  } finally {
    underWay.delete(id);
    update();
  }
}

/** For a change made from a list, where the notice is all that tells of it. */
export async function resolve(seen, name) {
  const { stream } = route();
  const told = ({ answer, problem, error }, ...notice) =>
    (answer && notify(...notice)) || (problem && notify(problem)) || (error && notifyOfFailure(error));
  const result = await changeCase("UpdateCase", seen, { status: "CASE_STATUS_RESOLVED" });
  const undo = async () => {
    const changed = result.answer.case;
    told(await changeCase("UndoCaseChange", changed, { changeId: changed.history.at(-1).id }, stream), t("undone"));
  };
  told(result, t("caseResolved", seen.id, name), undo);
}
