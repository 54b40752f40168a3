// Turning the filters in the address into requests.

import { ApiError, call } from "./api.js";
import { lastLook } from "./last-look.js";

const HOUR_MS = 3_600_000;

export const HOURS = new Map([
  ["hour", 1],
  ["sixHours", 6],
  ["day", 24],
]);

/** Each tab of the queue, as its count is named. */
export const QUEUES = {
  active: { active: true },
  open: { statuses: ["CASE_STATUS_OPEN"] },
  assigned: { statuses: ["CASE_STATUS_ASSIGNED"] },
  flagged: { flagged: true },
  resolved: { statuses: ["CASE_STATUS_RESOLVED"] },
  notACall: { statuses: ["CASE_STATUS_NOT_A_CALL"] },
  all: {},
};

/** An assignee in the address follows this sign, so that nobody differs from anybody. */
export const ASSIGNED_TO = "@";

const unreadable = () => new ApiError({ code: "INVALID_ARGUMENT", reason: "BAD_ADDRESS", message: "" });

function instant(time) {
  if (time === undefined) return undefined;
  if (!new Date(time).toJSON()) throw unreadable();
  return new Date(time).toJSON();
}

export function areaOf(text) {
  const edges = text?.split(",").map(Number);
  if (edges?.length !== 4 || !edges.every(Number.isFinite)) return undefined;
  const [south, west, north, east] = edges;
  return { south, west, north, east };
}

/** `quiet` says that the period ends at the newest post, because there is none in the period before now. */
export async function queryOf(stream, chosen) {
  const { period, from, until, category, place, words, author, area, event } = chosen;
  if (area && !areaOf(area)) throw unreadable();
  const filter = { categories: category && [category], place, words, author, area: areaOf(area) };
  let quiet = false;
  if (period === "range") Object.assign(filter, { startTime: instant(from), endTime: instant(until) });
  if (HOURS.has(period)) {
    const length = HOURS.get(period) * HOUR_MS;
    const { posts } = await call("ListPosts", { stream, pageSize: 1, filter: { endTime: instant(Date.now()) } });
    const newest = Date.parse(posts[0]?.post.createTime);
    quiet = newest < Date.now() - length;
    filter.startTime = instant((quiet ? newest : Date.now()) - length);
  }
  // With no earlier look, everything is new: 1 is the cursor of an empty stream.
  const since = period === "lastLook" ? (lastLook(stream) ?? "1") : undefined;
  return { request: { stream, filter, since, event }, cases: caseRequest(stream, filter, chosen), quiet };
}

function caseRequest(stream, { startTime, endTime, place, area }, { status, kind, assignee, age, order, event }) {
  const ends = [endTime, HOURS.has(age) && instant(Date.now() - HOURS.get(age) * HOUR_MS)].filter(Boolean);
  const filter = {
    ...(QUEUES[status] ?? QUEUES.active),
    kinds: kind && [kind],
    assignee: assignee?.slice(ASSIGNED_TO.length),
    endTime: ends.sort()[0],
  };
  return { stream, order, filter: { ...filter, startTime, place, area, event } };
}

export const isFiltered = ({ filter }) => Object.values(filter).some(Boolean);
