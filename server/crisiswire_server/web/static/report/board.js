// The status board, rumours and helplines.

import { button, h } from "../core/dom.js";
import {
  badge,
  contact,
  briefTime,
  joined,
  meta,
  panel,
  placeName,
  postText,
  time,
  verdictBadge,
  whereabouts,
} from "../frame/parts.js";
import { shortRows } from "../frame/short-lists.js";
import { openEvidence } from "../posts/evidence.js";
import { t } from "../words/words.js";
import { sources } from "./lines.js";

const WORDING = {
  FACILITY_POWER: "service",
  FACILITY_PHONES: "service",
  FACILITY_WATER: "water",
  FACILITY_RAIL: "service",
  FACILITY_ORDER: "order",
};

const stateName = (facility, { up }) => t(`${WORDING[facility] ?? "facility"} ${up ? "up" : "down"}`);

/** An order in force is bad news, as a closed road is. */
const isBad = (facility, { up }) => up === (facility === "FACILITY_ORDER");

const stateBadge = (facility, state) => badge(stateName(facility, state), isBad(facility, state) ? "urgent" : "good");

/** A post calls these by their fault, as in "power cut", which would contradict a later state. */
const UTILITIES = ["FACILITY_POWER", "FACILITY_WATER", "FACILITY_PHONES"];

const statusName = ({ name, facility }) => (!UTILITIES.includes(facility) && name) || t(facility);

export const statusKey = (status) => `${status.facility} ${status.name} ${placeName(status.place)}`;

function openStatus(status, shown = status.state) {
  const row = (state) =>
    h(
      "li",
      null,
      meta(stateBadge(status.facility, state), time(state.startTime)),
      postText(state.statement.text, "clipped"),
      state !== shown && button(t("sources"), () => openStatus(status, state), { class: "link" }),
    );
  const details = () => [
    h("div", { class: "standing" }, meta(h("b", null, t(status.facility)), whereabouts(status.place))),
    panel(
      "states",
      t("history"),
      null,
      h("ol", { class: "rows" }, [...status.history, status.state].map(row).reverse()),
    ),
  ];
  openEvidence(t("pair", statusName(status), stateName(status.facility, shown)), shown.statement, details);
}

export function statusLine(status) {
  const { facility, state, history, place } = status;
  const name = statusName(status);
  const elsewhere = place?.text && !name.toLowerCase().includes(place.text.toLowerCase()) && place.text;
  const kind = facility !== "FACILITY_ORDER" && !name.toLowerCase().includes(t(facility).toLowerCase()) && t(facility);
  const earlier = history.length > 0 && t("was", stateName(facility, history.at(-1)).toLowerCase());
  const link = button(joined([name, elsewhere]), () => openStatus(status), {
    class: "link",
    "aria-haspopup": "dialog",
  });
  return h(
    "div",
    { class: "facility" },
    h("div", null, link, (kind || earlier) && h("small", null, joined([kind, earlier])), verdictBadge(state.statement)),
    briefTime(state.startTime),
    stateBadge(facility, state),
  );
}

export function board({ statuses }) {
  const row = (status) => h("li", null, statusLine(status));
  const badFirst = statuses.toSorted(
    (one, other) => isBad(other.facility, other.state) - isBad(one.facility, one.state),
  );
  const rows = shortRows("board", 12, badFirst, statusKey, row, { column: ".columns > .state:empty" });
  return rows && panel("board", t("board"), h("span", { class: "count" }, t("since")), rows);
}

export const rumourLines = ({ claim, denial }) => [
  claim && h("div", { class: "claimed" }, badge(t("claimed"), "doubt"), statement(claim)),
  h("div", { class: "denied" }, badge(t("denied"), "news"), statement(denial)),
];

const statement = (said) => h("div", null, postText(said.text, "clipped"), sources(said, briefTime(said.createTime)));

export function rumours({ rumours: all }) {
  const row = (rumour) => h("li", null, rumourLines(rumour));
  const rows = shortRows("rumours", 3, all, ({ denial }) => denial.postIds[0], row);
  return rows && panel("rumours", t("rumours"), null, rows);
}

export function helplines({ helplines: all }) {
  const row = ({ numbers, statement: said, trusted }) =>
    h(
      "li",
      null,
      h(
        "div",
        { class: "particulars" },
        numbers.map((each) => contact(each)),
        badge(t(trusted ? "trusted" : "unverified"), trusted ? "good" : "doubt"),
      ),
      statement(said),
    );
  const rows = shortRows("helplines", 3, all, ({ numbers }) => numbers.join(), row);
  return rows && panel("helplines", t("helplines"), null, rows);
}
