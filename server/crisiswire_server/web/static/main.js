import { show } from "./core/dom.js";
import { route } from "./core/route.js";
import { start } from "./core/session.js";
import { events, state } from "./core/state.js";
import { beginDrawing } from "./core/steady.js";
import { bar, newCalls, warning } from "./frame/bar.js";
import { fillFilters } from "./frame/filters.js";
import { frame } from "./frame/frame.js";
import { drawSheet } from "./frame/sheet.js";
import { language, t } from "./words/words.js";

let drawn = true;

function draw() {
  drawn = true;
  document.documentElement.lang = language() === "zh" ? "zh-Hans" : "en";
  beginDrawing();
  show(document.getElementById("app"), frame());
  // The bar counts what the view has kept back, so it comes second.
  show(document.getElementById("top"), bar(), warning());
  const alarm = state.link === "lost" ? t("lost") : newCalls() > 0 && t("newCalls", newCalls());
  document.title = [alarm, route().stream, "Crisiswire"].filter(Boolean).join(" · ");
  fillFilters();
  drawSheet();
}

events.addEventListener("change", () => {
  if (drawn) queueMicrotask(draw);
  drawn = false;
});
draw();
start();
