// The interface's language, and numbers and times as it writes them.

import { CHINESE } from "./chinese.js";
import { ENGLISH } from "./english.js";
import { update } from "./state.js";

const preferred = localStorage.getItem("language") ?? navigator.language;
let current = wordingOf(preferred.startsWith("zh") ? "zh" : "en");

function wordingOf(code) {
  const locale = code === "zh" ? "zh-CN" : "en-GB";
  const time = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  return {
    code,
    words: code === "zh" ? CHINESE : ENGLISH,
    number: new Intl.NumberFormat(locale),
    compact: new Intl.NumberFormat(locale, { notation: "compact" }),
    thisYear: new Intl.DateTimeFormat(locale, time),
    anyYear: new Intl.DateTimeFormat(locale, { ...time, year: "numeric" }),
  };
}

export const language = () => current.code;

export function switchLanguage() {
  current = wordingOf(current.code === "zh" ? "en" : "zh");
  localStorage.setItem("language", current.code);
  update();
}

export const number = (value, compact = false) => (compact ? current.compact : current.number).format(value);

/** In a phrase, {0} is a value, {#0} a count, and {0|post|posts} the noun that goes with it. */
export function t(key, ...values) {
  return (current.words[key] ?? key).replace(/\{(#?)(\d)(?:\|(\w+)\|(\w+))?\}/g, (_, isCount, index, one, many) => {
    if (one) return Number(values[index]) === 1 ? one : many;
    return isCount ? number(values[index]) : values[index];
  });
}

export function formatTime(instant) {
  const date = new Date(instant);
  return (date.getFullYear() === new Date().getFullYear() ? current.thisYear : current.anyYear).format(date);
}

export const timeZone = () => current.thisYear.resolvedOptions().timeZone;

export const explain = ({ reason, message }) => t(reason in current.words ? reason : "failed", message);
