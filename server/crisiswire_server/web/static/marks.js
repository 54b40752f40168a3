// Every mark of a stream, each with its undo.

import { unmark } from "./corrections.js";
import { button, h } from "./dom.js";
import { meta, panel, postText, time, verdictBadge } from "./parts.js";
import { t } from "./words.js";

export const marks = (pages) =>
  panel(
    "marks",
    t("marks"),
    null,
    pages.draw((made) => made.map(row), t("noMarks")),
  );

function row(mark) {
  return h(
    "li",
    { key: mark.id },
    mark.postId ? postText(mark.text, "clipped") : h("p", { class: "gone" }, t("postGone")),
    meta(
      verdictBadge(mark),
      time(mark.createTime),
      button(t("undoMark"), () => unmark(mark.id)),
    ),
  );
}
