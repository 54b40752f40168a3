// Where each stream stood when this browser last showed it. A tab keeps its starting point until it is closed.

import { state } from "./state.js";

/** A stream that is deleted and made again starts afresh. */
const keyOf = (name) => `seen ${state.streams?.find((stream) => stream.name === name)?.createTime} ${name}`;

/** The cursor from before this tab's visit. On a first visit, that of the first summary shown. */
export function lastLook(name) {
  const cursor = sessionStorage.getItem(keyOf(name)) ?? localStorage.getItem(keyOf(name));
  if (cursor) sessionStorage.setItem(keyOf(name), cursor);
  return cursor;
}

export function noteLook(summary) {
  if (!lastLook(summary.stream)) catchUp(summary);
  localStorage.setItem(keyOf(summary.stream), summary.cursor);
}

export const catchUp = ({ stream, cursor }) => sessionStorage.setItem(keyOf(stream), cursor);
