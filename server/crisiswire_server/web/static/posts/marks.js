// Every mark of a stream, each with its undo.

import { action, h } from "../core/dom.js";
import { may } from "../core/state.js";
import { steadyRows } from "../core/steady.js";
import { meta, panel, postText, time, verdictBadge } from "../frame/parts.js";
import { t } from "../words/words.js";
import { unmark } from "./corrections.js";

const rows = (made) => steadyRows("marks", made, (mark) => mark.id, row);

export const marks = (pages) => panel("marks", t("marks"), null, pages.draw(rows, t("noMarks")));

function row(mark) {
  return h(
    "li",
    null,
    mark.postId ? postText(mark.text, "clipped") : h("p", { class: "gone" }, t("postGone")),
    meta(
      verdictBadge(mark),
      time(mark.createTime),
      mark.reachedCount > 0 && h("span", null, t("posts", mark.reachedCount)),
      may("write") && action(t("undoMark"), () => unmark(mark.id, [mark.postId])),
    ),
  );
}
