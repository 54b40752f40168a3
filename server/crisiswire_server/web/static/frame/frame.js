// The view that the address asks for, under its filters.

import { queue } from "../cases/queue.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { state } from "../core/state.js";
import { mapView } from "../map/view.js";
import { marks } from "../posts/marks.js";
import { postList } from "../posts/posts.js";
import { briefing } from "../report/briefing.js";
import { timeline } from "../report/timeline.js";
import { t, timeZone } from "../words/words.js";
import { status } from "./bar.js";
import { filterForm, filterNote } from "./filters.js";
import { joined } from "./parts.js";

const VIEWS = {
  briefing: ({ summary }) => summary && briefing(summary),
  cases: ({ list }) => list && queue(list),
  map: ({ list, summary }) => list && summary && mapView(list, summary),
  timeline: ({ list }) => list && timeline(list),
  search: ({ list }) => list && postList("results", t("results"), list),
  marks: ({ list }) => list && marks(list),
};

export const frame = () =>
  h("main", { class: `main ${status()}`, tabindex: -1 }, state.streams && (route().stream ? stream() : welcome()));

const welcome = () => h("div", { class: "welcome" }, h("h1", null, t("noStreams")), h("p", null, t("howToStart")));

function stream() {
  const { summary, refusal, shownView } = state;
  const { view } = route();
  const contents = view === shownView && VIEWS[view](state);
  const facts = summary && [
    t("posts", summary.postCount),
    t("situational", summary.situationalCount),
    summary.unreadableCount > 0 && t("unreadable", summary.unreadableCount),
  ];
  return [
    view !== "marks" && filterForm(),
    h(
      "div",
      { key: view, class: "view" },
      filterNote(),
      contents || (!refusal && h("p", { class: "empty" }, t("loading"))),
    ),
    h("footer", { class: "facts" }, joined([...(facts ?? []), t("timesIn", timeZone())])),
  ];
}
