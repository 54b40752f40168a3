// The panel that answers "how do you know?" for a line, a figure or a need.

import { markButtons } from "./corrections.js";
import { placeNotice } from "./dialogs.js";
import { button, h, show } from "./dom.js";
import { Pages } from "./pages.js";
import { amount, panel, postText, time } from "./parts.js";
import { postList } from "./posts.js";
import { route } from "./route.js";
import { events, state, update } from "./state.js";
import { t } from "./words.js";

const MOST_IDS = 1000;

const dialog = document.getElementById("evidence");
const close = () => update({ evidence: null });
dialog.onclose = () => dialog.open || close();
dialog.onclick = (event) => event.target === dialog && close();
events.addEventListener("corrected", () => state.evidence?.pages.reload());

export function openEvidence(title, claim) {
  const pages = new Pages("ListPosts", "posts", { stream: route().stream, behind: claim.postIds.slice(0, MOST_IDS) });
  update({ evidence: { ...claim, title, pages } });
}

export const figureTitle = (kind, report) => t("pair", t(kind), amount(report));

export const openStep = ({ kind, history }, step) =>
  openEvidence(figureTitle(kind, step), { kind, history, postIds: [step.postId] });

export const evidenceButton = (label, title, claim) =>
  button(label, () => openEvidence(title, claim), { class: "link", "aria-haspopup": "dialog" });

export function drawEvidence() {
  const { evidence } = state;
  show(dialog, evidence && h("div", { class: "sheet", tabindex: -1 }, contents(evidence)));
  if (evidence && !dialog.open) dialog.showModal();
  if (!evidence && dialog.open) dialog.close();
  placeNotice();
}

function contents(evidence) {
  const { title, text, postIds, pages, history } = evidence;
  const source = (!pages.loading && pages.items?.find(({ post }) => post.id === postIds[0])) || evidence;
  return [
    h("header", null, h("h2", { id: "evidence-title" }, title), button(t("close"), close)),
    text &&
      h(
        "div",
        { class: "claim" },
        postText(text),
        evidence.edited && [h("h3", null, t("original")), postText(evidence.originalText, "quoted")],
        h("div", { class: "actions" }, markButtons(postIds[0], source)),
      ),
    history?.length > 1 && panel("history", t("history"), null, h("ol", null, history.map(stepRow).reverse())),
    postList("sources", t("sources"), pages, evidence.postCount),
  ];
}

function stepRow(step) {
  const open = () => openStep(state.evidence, step);
  return h("li", null, time(step.createTime), button(amount(step), open, { class: "link" }));
}
