// Saving the briefing, with the filters in use, as a file.

import { call } from "./api.js";
import { ask, notifyOfFailure } from "./dialogs.js";
import { h } from "./dom.js";
import { state } from "./state.js";
import { language, t } from "./words.js";

const FORMATS = { MARKDOWN: "Markdown", HTML: "HTML", CSV: "CSV (Excel)", JSON: "JSON" };
const MOST_NEEDS = 2000;
const DOWNLOAD_MS = 60_000;

export async function exportBriefing() {
  const { query, limits } = state;
  const options = Object.entries(FORMATS).map(([name, label]) =>
    h("option", { value: `EXPORT_FORMAT_${name}` }, label),
  );
  const tick = (name) => h("label", { class: "tick" }, h("input", { type: "checkbox", name }), t(name));
  const body = [
    h("label", null, t("format"), h("select", { name: "format" }, options)),
    tick("allNeeds"),
    tick("showPhones"),
  ];
  const answer = await ask({ title: t("exportTitle"), body, action: t("download") });
  if (!answer) return;
  const request = {
    summary: { ...query, ...limits, ...(answer.allNeeds && { maxNeeds: MOST_NEEDS }) },
    format: answer.format,
    showPhones: Boolean(answer.showPhones),
    language: language() === "zh" ? "LANGUAGE_CHINESE" : "LANGUAGE_ENGLISH",
  };
  await call("ExportBriefing", request).then((file) => save(file, query.stream), notifyOfFailure);
}

function save({ content, mediaType, extension }, stream) {
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: mediaType }));
  h("a", { href, download: `${stream}-briefing.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
