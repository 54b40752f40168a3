// Marking claims and deleting posts.

import { call } from "./api.js";
import { ask, notify, notifyOfFailure } from "./dialogs.js";
import { button, h } from "./dom.js";
import { isMarked, postText, verdictBadge } from "./parts.js";
import { route } from "./route.js";
import { announce, state, update } from "./state.js";
import { t } from "./words.js";

const VERDICTS = ["VERDICT_VERIFIED", "VERDICT_FALSE", "VERDICT_RESOLVED"];
const QUOTED_CHARACTERS = 60;

function correct(method, request, afterwards) {
  const done = (response) => {
    afterwards(response);
    announce("corrected");
    update();
  };
  return call(method, request).then(done, notifyOfFailure);
}

/** The notice quotes the post, since a live list may have moved under the reader's hand. */
export function mark(postId, verdict) {
  const { stream } = route();
  return correct("CreateMark", { stream, postId, verdict }, ({ mark: made }) => {
    const characters = [...made.text];
    const quote = characters.slice(0, QUOTED_CHARACTERS).join("") + (characters[QUOTED_CHARACTERS] ? "…" : "");
    if (state.evidence?.postIds[0] === postId) Object.assign(state.evidence, { verdict, markId: made.id });
    notify(t("marked", t(verdict), quote), () => unmark(made.id, stream));
  });
}

export function unmark(markId, stream = route().stream) {
  return correct("DeleteMark", { stream, markId }, () => {
    if (state.evidence?.markId === markId) Object.assign(state.evidence, { verdict: null, markId: null });
    notify(t("unmarked"));
  });
}

export function markButtons(postId, claim) {
  if (isMarked(claim) && Number(claim.markId)) {
    return [verdictBadge(claim), button(t("undoMark"), () => unmark(claim.markId))];
  }
  return VERDICTS.map((verdict) => button(t(`mark ${verdict}`), () => mark(postId, verdict)));
}

export function deleteButtons({ id, text, author }) {
  const confirmed = (title, shown, request) => async () => {
    const { stream } = route();
    const body = [postText(shown, "quoted"), h("p", null, t("deleteWarning"))];
    if (!(await ask({ title, body, action: t("delete"), dangerous: true }))) return;
    await correct("DeletePosts", { stream, ...request }, ({ deletedCount }) => {
      // The evidence panel quotes its first post, which may be among those that are gone.
      if (request.author || state.evidence?.postIds[0] === id) state.evidence = null;
      notify(t("deleted", deletedCount));
    });
  };
  const style = { class: "erase" };
  return [
    button(t("deletePost"), confirmed(t("deletePostQuestion"), text, { postIds: [id] }), style),
    author && button(t("deleteAuthor"), confirmed(t("deleteAuthorQuestion"), author, { author }), style),
  ];
}
