// Turning the filters in the address into a request.

import { call } from "./api.js";
import { lastLook } from "./last-look.js";

export const PERIOD_HOURS = new Map([
  ["hour", 1],
  ["sixHours", 6],
  ["day", 24],
]);

const instant = (time) => new Date(time).toJSON() ?? undefined;

export async function queryOf({ stream, period, from, until, category, place, words }) {
  const filter = { categories: category && [category], place, words };
  let quiet = false;
  if (period === "range") Object.assign(filter, { startTime: instant(from), endTime: instant(until) });
  if (PERIOD_HOURS.has(period)) {
    const length = PERIOD_HOURS.get(period) * 3_600_000;
    const { posts } = await call("ListPosts", { stream, pageSize: 1, filter: { endTime: instant(Date.now()) } });
    const newest = Date.parse(posts[0]?.post.createTime);
    quiet = newest < Date.now() - length;
    filter.startTime = instant((quiet ? newest : Date.now()) - length);
  }
  // With no earlier look, everything is new: 1 is the cursor of an empty stream.
  const since = period === "lastLook" ? (lastLook(stream) ?? "1") : undefined;
  return { query: { stream, filter, since }, quiet };
}

export const isFiltered = ({ filter }) => Object.values(filter).some(Boolean);
