// The interface's language, and numbers and times as it writes them.

import { announce } from "../core/state.js";
import { release } from "../core/steady.js";
import { BRIEFING } from "./briefing.js";
import { CASES } from "./cases.js";
import { ENUMS } from "./enums.js";
import { FRAME } from "./frame.js";
import { MAP } from "./map.js";

export const PHRASES = new Map(Object.entries({ ...FRAME, ...BRIEFING, ...CASES, ...MAP, ...ENUMS }));

const preferred = localStorage.getItem("language") ?? navigator.language;
let current = wordingOf(preferred.startsWith("zh") ? "zh" : "en");

function wordingOf(code) {
  const locale = code === "zh" ? "zh-CN" : "en-GB";
  const time = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  return {
    code,
    column: code === "zh" ? 1 : 0,
    number: new Intl.NumberFormat(locale),
    compact: new Intl.NumberFormat(locale, { notation: "compact" }),
    clock: new Intl.DateTimeFormat(locale, { timeStyle: "short", hourCycle: "h23" }),
    thisYear: new Intl.DateTimeFormat(locale, time),
    anyYear: new Intl.DateTimeFormat(locale, { ...time, year: "numeric" }),
  };
}

export const language = () => current.code;
export const apiLanguage = () => (current.code === "zh" ? "LANGUAGE_CHINESE" : "LANGUAGE_ENGLISH");

export function switchLanguage() {
  current = wordingOf(current.code === "zh" ? "en" : "zh");
  localStorage.setItem("language", current.code);
  release();
  announce("ask");
}

export const number = (value, compact = false) => (compact ? current.compact : current.number).format(value);

/** In a phrase, {0} is a value, {#0} a count, and {0|post|posts} the noun that goes with it. */
export function t(key, ...values) {
  return (PHRASES.get(key)?.[current.column] ?? key).replace(
    /\{(#?)(\d)(?:\|(\w+)\|(\w+))?\}/g,
    (_, isCount, index, one, many) => {
      if (one) return Number(values[index]) === 1 ? one : many;
      return isCount ? number(values[index]) : values[index];
    },
  );
}

/** The year or the day is left out if it is that of `beside`, which the page shows in full. */
export function formatTime(instant, beside) {
  const date = new Date(instant);
  if (beside && date.toDateString() === new Date(beside).toDateString()) return current.clock.format(date);
  return (
    date.getFullYear() === new Date(beside || Date.now()).getFullYear() ? current.thisYear : current.anyYear
  ).format(date);
}

export const timeZone = () => current.thisYear.resolvedOptions().timeZone;

/** The server's own message is in English, so only English phrases quote it. */
export const explain = (error) =>
  t([error?.reason, error?.code].find((key) => PHRASES.has(key)) ?? "failed", error?.message ?? "");
