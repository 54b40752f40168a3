// Saving the briefing or the cases, with the filters in use, as a file.

import { call, messages } from "../core/api.js";
import { h } from "../core/dom.js";
import { state } from "../core/state.js";
import { apiLanguage, t } from "../words/words.js";
import { ask, notifyOfFailure } from "./dialogs.js";
import { field, tick } from "./parts.js";

const FORMATS = { MARKDOWN: "Markdown", HTML: "HTML", CSV: "CSV (Excel)", JSON: "JSON", GEOJSON: "GeoJSON" };
const MOST_NEEDS = 2000;
const DOWNLOAD_MS = 60_000;

async function askHow(title, formats, ticks) {
  const options = formats.map((name) => h("option", { value: `EXPORT_FORMAT_${name}` }, FORMATS[name]));
  const body = [
    field(t("format"), h("select", { name: "format" }, options)),
    ticks.map((name) => tick(t(name), { name })),
  ];
  const answer = await ask({ title, body, action: t("download") });
  return answer && { ...answer, showPhones: Boolean(answer.showPhones) };
}

export async function exportBriefing() {
  const { query, limits } = state;
  const answer = await askHow(t("exportTitle"), Object.keys(FORMATS), ["allNeeds", "showPhones"]);
  if (!answer) return;
  const { allNeeds, ...how } = answer;
  const language = apiLanguage();
  const summary = { ...query.request, ...limits, ...(allNeeds && { maxNeeds: MOST_NEEDS }), language };
  const saved = (file) => save([file], `${summary.stream}-briefing`);
  await call("ExportBriefing", { summary, language, ...how }).then(saved, notifyOfFailure);
}

export async function exportCases() {
  const { stream, filter } = state.query.cases;
  const how = await askHow(t("exportCases"), ["CSV", "GEOJSON"], ["showPhones"]);
  if (!how) return;
  const saved = (parts) => save(parts.filter(Boolean), `${stream}-cases`);
  await Array.fromAsync(messages("ExportCases", { stream, filter, ...how })).then(saved, notifyOfFailure);
}

function save(parts, name) {
  const bytes = parts.map(({ content }) => Uint8Array.from(atob(content), (character) => character.charCodeAt(0)));
  const href = URL.createObjectURL(new Blob(bytes, { type: parts[0].mediaType }));
  h("a", { href, download: `${name}.${parts[0].extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
