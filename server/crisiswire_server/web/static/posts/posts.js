// Stored posts, as search, evidence and cases list them.

import { openCaseButton } from "../cases/sheet.js";
import { h } from "../core/dom.js";
import { address, route } from "../core/route.js";
import { coordinates, count, isSet, meta, panel, plainRows, postText, time } from "../frame/parts.js";
import { t } from "../words/words.js";
import { deleteButtons, markButtons } from "./corrections.js";

/** A claim names only some of its wordings, so the list can be shorter than its `support`. */
export function postList(name, title, pages, support = 0) {
  const total = pages.first?.totalCount;
  const label =
    total &&
    (Number(support) > total ? t("someOf", total, support) : t(pages.first.estimated ? "aboutPosts" : "posts", total));
  return panel(name, title, label && count(label), pages.draw(plainRows(postRow), t("noPosts")));
}

export function byline({ id, createTime, author, link, point }, ...more) {
  const search = address({ stream: route().stream, view: "search", author });
  return meta(
    time(createTime),
    author && h("a", { class: "author", href: search, title: t("byAuthor") }, h("bdi", null, author)),
    more,
    point && h("span", null, coordinates(point)),
    /^https?:\/\//i.test(link) &&
      h("a", { class: "origin", href: link, target: "_blank", rel: "noreferrer" }, t("origin")),
    h("bdi", { class: "id" }, id),
  );
}

function postRow(stored) {
  const { post } = stored;
  const readable = isSet(stored.language);
  return h(
    "li",
    { key: post.id },
    byline(post, h("span", null, t(stored.category))),
    postText(post.text, stored.verdict === "VERDICT_FALSE" ? "whole untrue" : "whole"),
    h(
      "div",
      { class: "actions" },
      readable && markButtons([post.id], stored),
      openCaseButton(post),
      deleteButtons(post),
    ),
  );
}
