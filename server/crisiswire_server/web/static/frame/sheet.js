// The side panel, for evidence or a case. The page behind it waits until it is closed.

import { button, h, show } from "../core/dom.js";
import { state, update } from "../core/state.js";
import { t } from "../words/words.js";
import { placeNotice } from "./dialogs.js";

const dialog = document.getElementById("sheet");
const close = () => update({ sheet: null });
dialog.addEventListener("close", () => dialog.open || close());
// The second half of the double click that opened it lands beside it.
dialog.addEventListener("click", (event) => event.target === dialog && event.detail < 2 && close());

export function drawSheet() {
  const { sheet } = state;
  const header =
    sheet &&
    h(
      "header",
      null,
      h("h2", { id: "sheet-title" }, sheet.title),
      h("span", { class: "count", role: "status" }, sheet.unsaved?.size > 0 && t("saving")),
      sheet.before && button(t("back"), () => update({ sheet: sheet.before })),
      button(t("close"), close),
    );
  show(dialog, sheet && h("div", { key: sheet.title, class: "sheet", tabindex: -1 }, header, sheet.draw()));
  if (sheet && !dialog.open) dialog.showModal();
  if (!sheet && dialog.open) dialog.close();
  placeNotice();
}
