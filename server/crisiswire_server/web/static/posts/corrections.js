// Marking claims and deleting posts.

import { call } from "../core/api.js";
import { action, h } from "../core/dom.js";
import { route } from "../core/route.js";
import { announce, may, state, update } from "../core/state.js";
import { ask, notify, notifyOfFailure } from "../frame/dialogs.js";
import { isSet, postText, verdictBadge } from "../frame/parts.js";
import { t } from "../words/words.js";

export const MOST_IDS = 1000;
const VERDICTS = ["VERDICT_VERIFIED", "VERDICT_FALSE"];
const QUOTED_CHARACTERS = 60;

export function quote(text) {
  const characters = [...text];
  return characters.slice(0, QUOTED_CHARACTERS).join("") + (characters[QUOTED_CHARACTERS] ? "…" : "");
}

/** Asks which mark now holds, as undoing one brings back the one before. Lists of posts keep their rows. */
async function showMarks(stream, postIds) {
  announce("ask");
  if (route().view === "marks") return announce("listChanged");
  const { posts } = await call("ListPosts", { stream, behind: postIds, pageSize: MOST_IDS });
  for (const pages of [state.list, state.sheet?.pages]) {
    if (pages?.field === "posts") pages.replace(posts, ({ post }) => post.id);
  }
  const claim = state.sheet?.claim;
  const own = posts.find(({ post }) => post.id === claim?.postIds[0]) ?? (claim?.postIds[0] === postIds[0] && posts[0]);
  if (own) Object.assign(claim, { verdict: own.verdict, markId: own.markId });
  update();
}

async function mark(postIds, verdict) {
  const { stream } = route();
  const wordings = postIds.slice(0, MOST_IDS);
  const { mark: made } = await call("CreateMark", { stream, postId: postIds[0], wordings, verdict });
  await showMarks(stream, wordings);
  notify(t("marked", t(verdict), quote(made.text), made.reachedCount), () => unmark(made.id, wordings, stream));
}

export function unmark(markId, postIds, stream = route().stream) {
  return call("DeleteMark", { stream, markId })
    .then(() => showMarks(stream, postIds.slice(0, MOST_IDS)))
    .then(() => notify(t("unmarked")), notifyOfFailure);
}

export function markButtons(postIds, claim) {
  if (!may("write")) return verdictBadge(claim);
  const choice = (verdict) => {
    const held = claim.verdict === verdict;
    const press = () => held || mark(postIds, verdict).catch(notifyOfFailure);
    return action(t(`mark ${verdict}`), press, { key: verdict, "aria-disabled": held && "true" });
  };
  const undo = isSet(claim.verdict) && Number(claim.markId) > 0;
  return [
    VERDICTS.map(choice),
    undo && action(t("undoMark"), () => unmark(claim.markId, postIds)),
    verdictBadge(claim),
  ];
}

async function erase(title, shown, request) {
  const { stream } = route();
  const body = [postText(shown, "quoted"), h("p", null, t("deleteWarning"))];
  if (!(await ask({ title, body, action: t("delete"), dangerous: true }))) return;
  const { deletedCount, remainingCopyCount } = await call("DeletePosts", { stream, ...request });
  // The sheet may quote what is gone.
  update({ sheet: null });
  announce("ask");
  announce("listChanged");
  notify(
    `${t("deleted", deletedCount)} ${t(remainingCopyCount > 0 ? "copiesRemain" : "noCopies", remainingCopyCount)}`,
  );
}

export function deleteButtons({ id, text, author }) {
  const choice = (name, shown, request) =>
    action(t(name), () => erase(t(`${name}Question`), shown, request).catch(notifyOfFailure), { class: "erase" });
  return (
    may("admin") && [
      choice("deletePost", text, { postIds: [id] }),
      author && choice("deleteAuthor", author, { author }),
    ]
  );
}
