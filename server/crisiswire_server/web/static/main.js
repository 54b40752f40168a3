import { show } from "./dom.js";
import { drawEvidence } from "./evidence.js";
import { fillFilters } from "./filters.js";
import { frame } from "./frame.js";
import { route } from "./route.js";
import { start } from "./session.js";
import { events, state } from "./state.js";
import { language, t } from "./words.js";

let drawn = true;

function draw() {
  drawn = true;
  document.documentElement.lang = language() === "zh" ? "zh-Hans" : "en";
  document.title = [state.link === "lost" && t("lost"), route().stream, "Crisiswire"].filter(Boolean).join(" · ");
  show(document.getElementById("app"), frame());
  fillFilters();
  drawEvidence();
}

events.addEventListener("change", () => {
  if (drawn) queueMicrotask(draw);
  drawn = false;
});
draw();
start();
