// Stored posts, as search and evidence list them.

import { deleteButtons, markButtons } from "./corrections.js";
import { h } from "./dom.js";
import { meta, panel, postText, time } from "./parts.js";
import { t } from "./words.js";

/** A claim names only some of its wordings, so the list can be shorter than its `support`. */
export function postList(name, title, pages, support = 0) {
  const count = Number(support) > pages.total ? t("someOf", pages.total, support) : t("posts", pages.total);
  const total = pages.total !== null && h("span", { class: "count" }, count);
  return panel(
    name,
    title,
    total,
    pages.draw((posts) => posts.map(postRow), t("noPosts")),
  );
}

function postRow(stored) {
  const { post } = stored;
  const readable = stored.language !== "LANGUAGE_UNSPECIFIED";
  return h(
    "li",
    { key: post.id },
    meta(
      time(post.createTime),
      post.author && h("bdi", { class: "author" }, post.author),
      h("span", null, t(stored.category)),
      h("bdi", { class: "id" }, post.id),
    ),
    postText(post.text, stored.verdict === "VERDICT_FALSE" ? "whole untrue" : "whole"),
    h("div", { class: "actions" }, readable && markButtons(post.id, stored), deleteButtons(post)),
  );
}
