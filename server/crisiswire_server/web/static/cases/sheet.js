// One case, with all that can be done to it. It shows the case as it was read, until the reader changes it.

import { call } from "../core/api.js";
import { action, form, h } from "../core/dom.js";
import { route } from "../core/route.js";
import { announce, may, state, update } from "../core/state.js";
import { ask, notify, notifyOfFailure } from "../frame/dialogs.js";
import {
  NEED_KINDS,
  count,
  field,
  isSet,
  meta,
  panel,
  postText,
  support,
  tick,
  time,
  whereabouts,
} from "../frame/parts.js";
import { evidenceButton } from "../posts/evidence.js";
import { byline } from "../posts/posts.js";
import { t } from "../words/words.js";
import { actor, actorField, changeCase, describe } from "./changes.js";
import { remember } from "./known.js";
import { askForMerge, askForPlace, askForSplit } from "./questions.js";
import { NO_CALL, particulars, standing } from "./rows.js";

const STATUSES = ["OPEN", "ASSIGNED", "RESOLVED", "NOT_A_CALL"].map((name) => `CASE_STATUS_${name}`);

export const openCase = (caseId) =>
  call("GetCase", { stream: route().stream, caseId }).then((answer) => show(remember(answer.case)), notifyOfFailure);

function show(shown) {
  const sheet = { title: t("caseNumber", shown.id), shown, problem: null, unsaved: new Set(), last: null };
  update({ sheet: Object.assign(sheet, { draw: () => contents(sheet) }) });
}

export function openCaseButton(post) {
  const open = async () => {
    const kinds = h(
      "fieldset",
      null,
      h("legend", null, t("kind")),
      NEED_KINDS.map((name) => tick(t(name), { name })),
    );
    const answer = await ask({
      title: t("openCase"),
      body: [postText(post.text, "quoted"), kinds],
      action: t("openCase"),
    });
    if (!answer) return;
    const request = { stream: route().stream, postId: post.id, kinds: Object.keys(answer), actor: actor() };
    show((await call("OpenCase", request)).case);
    announce("ask");
  };
  return may("write") && action(t("openCase"), () => open().catch(notifyOfFailure));
}

/** Changes made in quick succession go one after another, and stop at the first that fails. Gives whether it was done. */
function change(sheet, method, fields) {
  const name = JSON.stringify([method, fields]);
  if (sheet.unsaved.has(name)) return false;
  const before = sheet.unsaved.size ? sheet.last : Promise.resolve(true);
  const { stream } = route();
  sheet.unsaved.add(name);
  update();
  sheet.last = before
    .then((done) => done && send(sheet, method, fields, stream))
    .finally(() => {
      sheet.unsaved.delete(name);
      update();
    });
  return sheet.last;
}

async function send(sheet, method, fields, stream) {
  const { answer, now, problem } = await changeCase(method, sheet.shown, fields, stream);
  Object.assign(sheet, { shown: now ?? sheet.shown, problem });
  if (state.sheet !== sheet && problem) notify(problem);
  if (state.sheet === sheet && answer && !now) state.sheet = null;
  if (answer && method !== "UpdateCase") {
    announce("ask");
    if (state.list?.field === "cases") announce("listChanged");
  }
  return Boolean(answer);
}

function contents(sheet) {
  const { shown, problem } = sheet;
  const need = { ...NO_CALL, ...shown.call };
  const make = (method, fields) => change(sheet, method, fields);
  const set = (fields) => make("UpdateCase", fields);
  const postRow = (post) => h("li", { key: post.id }, byline(post), postText(post.text, "whole"));
  const evidence = need.postIds.length > 0 && count(evidenceButton(support(need), t("sources"), need));
  return [
    h(
      "div",
      { class: "claim" },
      particulars(need),
      postText(need.text || t("postsErased")),
      meta(
        time(shown.startTime),
        h("span", { class: "position" }, whereabouts(need.position)),
        shown.placeCorrected && h("span", null, t("placeCorrected")),
        standing(shown),
      ),
    ),
    isSet(shown.flag) && flag(shown, set),
    may("write") && controls(shown, make),
    problem && h("p", { class: "problem", role: "alert" }, problem),
    shown.history.length > 0 &&
      panel("log", t("notesAndHistory"), null, h("ol", { class: "rows" }, shown.history.map(entry(make)).reverse())),
    shown.posts.length > 0 &&
      panel("wordings", t("results"), evidence, h("ol", { class: "rows" }, shown.posts.map(postRow))),
  ];
}

const flag = ({ flag: name, flagPost }, set) =>
  h(
    "div",
    { class: "flagged" },
    h("h3", null, t(`why ${name}`)),
    flagPost && [postText(flagPost.text, "quoted"), byline(flagPost)],
    may("write") &&
      h(
        "div",
        { class: "actions" },
        action(t("dismissFlag"), () => set({ dismissFlag: true })),
      ),
  );

function controls(shown, make) {
  const set = (fields) => make("UpdateCase", fields);
  const status = (value) => {
    const held = shown.status === value;
    const press = () => (held && !isSet(shown.flag)) || set({ status: value });
    return action(t(value), press, { key: value, "aria-pressed": String(held) });
  };
  const typed = (name, label, input) =>
    form(
      { class: `${name} entry` },
      // What was typed stays in its field until it is saved.
      async (values, fields) => (await set({ [name]: values[name].trim() })) && fields.reset(),
      field(t(name), input),
      h("button", null, label),
    );
  const asking = (label, question, method) =>
    action(label, async () => {
      const fields = await question(shown).catch(notifyOfFailure);
      if (fields) await make(method, fields);
    });
  const people = (state.list?.first?.assignees ?? []).map((value) => h("option", { value }));
  return h(
    "div",
    { class: "controls" },
    h("div", { class: "choices", role: "group", "aria-label": t("status") }, STATUSES.map(status)),
    typed(
      "assignee",
      t("assign"),
      h("input", { name: "assignee", value: shown.assignee, maxlength: 100, list: "people" }),
    ),
    h("datalist", { id: "people" }, people),
    typed(
      "note",
      t("addNote"),
      h("input", { name: "note", required: true, pattern: ".*\\S.*", maxlength: 2000, autocomplete: "off" }),
    ),
    h(
      "div",
      { class: "actions" },
      asking(t("correctPlace"), askForPlace, "UpdateCase"),
      asking(t("merge"), askForMerge, "MergeCases"),
      shown.posts.length > 1 && asking(t("split"), askForSplit, "SplitCase"),
      actorField(),
    ),
  );
}

const entry = (make) => (made) =>
  h(
    "li",
    { key: made.id, class: made.undoTime ? "undone" : "holds" },
    h("p", { class: "did" }, describe(made)),
    made.note && postText(made.note, "quoted"),
    meta(
      time(made.createTime),
      h("bdi", null, made.actor || t("unnamed")),
      made.undoTime
        ? [h("bdi", null, t("undoneBy", made.undoActor || t("unnamed"))), time(made.undoTime)]
        : may("write") && action(t("undo"), () => make("UndoCaseChange", { changeId: made.id }), { class: "undo" }),
    ),
  );
