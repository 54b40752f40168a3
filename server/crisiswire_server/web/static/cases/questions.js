// What the reader is asked before a place is corrected, or cases are merged or split. Each gives a request's fields.

import { ApiError, call } from "../core/api.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { ask } from "../frame/dialogs.js";
import { coordinates, field, meta, postText, tick } from "../frame/parts.js";
import { t } from "../words/words.js";
import { NO_CALL, particulars, standing } from "./rows.js";

const refusal = (reason) => new ApiError({ code: "INVALID_ARGUMENT", reason, message: "" });

function pointOf(text) {
  const degrees = text
    .normalize("NFKC")
    .trim()
    .split(/\s*[,;\s]\s*/);
  const [latitude, longitude] = degrees.map(Number);
  const fits = degrees.length === 2 && degrees.every(Boolean) && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return fits ? { latitude, longitude } : undefined;
}

export async function askForPlace({ call: need }) {
  const spot = need?.position?.precision === "PRECISION_SPOT" ? coordinates(need.position) : "";
  const onchange = ({ target }) =>
    target.setCustomValidity(target.value && !pointOf(target.value) ? t("badPoint") : "");
  const body = [
    field(t("address"), h("input", { name: "address", value: need?.place, maxlength: 500 })),
    field(t("point"), h("input", { name: "point", value: spot, placeholder: "51.50000, -0.12000", onchange })),
    h("p", { class: "count" }, t("placeHint")),
  ];
  const answer = await ask({ title: t("correctPlace"), body, action: t("save") });
  return answer && { place: { address: answer.address.trim(), point: pointOf(answer.point) } };
}

/** The other case is shown first, as a mistyped number would hide somebody's call. */
export async function askForMerge({ id }) {
  const number = h("input", { name: "caseId", required: true, pattern: "\\d{1,18}", inputmode: "numeric" });
  const answer = await ask({ title: t("merge"), body: field(t("otherCase"), number), action: t("next") });
  if (!answer) return null;
  const { case: other } = await call("GetCase", { stream: route().stream, ...answer });
  if (other.id === id) throw refusal("SAME_CASE");
  const need = { ...NO_CALL, ...other.call };
  const body = [particulars(need), postText(need.text, "quoted"), meta(standing(other))];
  const sure = await ask({ title: t("mergeQuestion", other.id, id), body, action: t("merge") });
  return sure && { otherCaseId: other.id, otherVersion: other.version };
}

export async function askForSplit({ posts, call: need }) {
  const body = [
    h("p", null, t("splitHint")),
    posts.map((post, name) => tick(postText(post.text, "clipped"), { name })),
  ];
  const answer = await ask({ title: t("split"), body, action: t("split") });
  if (!answer) return null;
  const postIds = Object.keys(answer).map((index) => posts[index].id);
  if (!postIds.length || postIds.length === need.postIds.length) throw refusal("SPLIT_SOME");
  return { postIds };
}
