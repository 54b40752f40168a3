// Questions to the reader, and notices of what was done.

import { button, h, show } from "./dom.js";
import { explain, t } from "./words.js";

const NOTICE_MS = 12_000;

const question = document.getElementById("question");
const notice = document.getElementById("notice");
let noticeTimer;

/** Gives the form's values, or null if the reader backs out. */
export function ask({ title, body, action, dangerous = false, cancellable = true }) {
  return new Promise((resolve) => {
    const finish = (answer) => {
      question.onclose = null;
      question.close();
      question.replaceChildren();
      resolve(answer);
    };
    const onsubmit = (event) => {
      event.preventDefault();
      finish(Object.fromEntries(new FormData(event.target)));
    };
    const buttons = [
      cancellable && button(t("cancel"), () => finish(null), { autofocus: dangerous }),
      h("button", { class: dangerous ? "danger" : "primary" }, action),
    ];
    question.replaceChildren(
      h("form", { onsubmit }, h("h2", { id: "question-title" }, title), body, h("footer", null, buttons)),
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
  show(notice, h("span", null, text), undo && button(t("undo"), undoing), button(t("dismiss"), dismiss));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(dismiss, NOTICE_MS);
}

/** Outside an open dialog it could be neither heard nor pressed. */
export function placeNotice() {
  const parent = document.querySelector("#evidence[open]") ?? document.body;
  if (notice.parentElement !== parent) parent.append(notice);
}

export const notifyOfFailure = (error) => notify(explain(error));
