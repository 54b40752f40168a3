// Questions to the reader, and notices of what was done.

import { action, button, form, h, show } from "../core/dom.js";
import { explain, t } from "../words/words.js";

const NOTICE_MS = 12_000;

const question = document.getElementById("question");
const notice = document.getElementById("notice");
let noticeTimer;

/** Gives the form's values, or null if the reader backs out. */
export function ask({ title, body, action: label, dangerous = false, cancellable = true }) {
  return new Promise((resolve) => {
    const finish = (answer) => {
      question.onclose = null;
      question.close();
      question.replaceChildren();
      resolve(answer);
    };
    const buttons = [
      cancellable && button(t("cancel"), () => finish(null), { autofocus: dangerous }),
      h("button", { class: dangerous ? "danger" : "primary" }, label),
    ];
    question.replaceChildren(
      form(null, finish, h("h2", { id: "question-title" }, title), body, h("footer", null, buttons)),
    );
    // The event of the question before may come after this one has opened.
    question.onclose = () => question.open || (cancellable ? finish(null) : question.showModal());
    question.showModal();
  });
}

export function notify(text, undo) {
  const dismiss = () => show(notice);
  const undoing = () => {
    dismiss();
    undo();
  };
  placeNotice();
  show(notice, h("span", null, text), undo && action(t("undo"), undoing), button(t("dismiss"), dismiss));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(dismiss, NOTICE_MS);
}

/** Outside an open dialog it could be neither heard nor pressed. */
export function placeNotice() {
  const parent = document.querySelector("#sheet[open]") ?? document.body;
  if (notice.parentElement !== parent) parent.append(notice);
}

export const notifyOfFailure = (error) => notify(explain(error));
