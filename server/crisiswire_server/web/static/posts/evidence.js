// The sheet that answers "how do you know?" for any statement.

import { button, h } from "../core/dom.js";
import { Pages } from "../core/pages.js";
import { route } from "../core/route.js";
import { state, update } from "../core/state.js";
import { meta, postText, time } from "../frame/parts.js";
import { t } from "../words/words.js";
import { MOST_IDS, markButtons } from "./corrections.js";
import { postList } from "./posts.js";

/** `details` draws what else there is to say of a figure or a status. */
export function openEvidence(title, statement, details) {
  const claim = { ...statement };
  const pages = new Pages("ListPosts", "posts", { stream: route().stream, behind: claim.postIds.slice(0, MOST_IDS) });
  pages.reload();
  const draw = () => [
    claim.text &&
      h(
        "div",
        { class: "claim" },
        postText(claim.text),
        claim.edited && [h("h3", null, t("original")), postText(claim.originalText, "quoted")],
        meta(time(claim.createTime)),
        h("div", { class: "actions" }, markButtons(claim.postIds, claim)),
      ),
    details?.(),
    postList("sources", t("results"), pages, claim.postCount),
  ];
  update({ sheet: { title, draw, claim, pages, before: state.sheet } });
}

export const evidenceButton = (label, title, claim) =>
  button(label, () => openEvidence(title, claim), { class: "link", "aria-haspopup": "dialog" });
