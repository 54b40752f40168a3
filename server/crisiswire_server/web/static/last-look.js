// Where each stream stood when this browser last showed it.

import { state } from "./state.js";

const atOpening = new Map();

/** A stream that is deleted and made again starts afresh. */
const keyOf = (name) => `seen ${state.streams?.find((stream) => stream.name === name)?.createTime} ${name}`;

/** The cursor from before this visit. On a first visit, that of the first summary shown. */
export function lastLook(name) {
  if (!atOpening.get(keyOf(name))) atOpening.set(keyOf(name), localStorage.getItem(keyOf(name)));
  return atOpening.get(keyOf(name));
}

export function noteLook({ stream, cursor }) {
  lastLook(stream);
  localStorage.setItem(keyOf(stream), cursor);
}

export function catchUp({ stream, cursor }) {
  atOpening.set(keyOf(stream), cursor);
}
