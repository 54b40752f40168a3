// Keeping a summary current for as long as it is wanted, whatever happens to the server.

import { messages } from "./api.js";

/** A browser opens six connections to a host, for all its tabs together. Tabs past this many poll instead. */
const OPEN_CALLS = 3;
const POLL_MS = 2_000;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Calls `onHeard` with each summary, or nothing for a heartbeat, until `signal` aborts. */
export async function follow(request, signal, onHeard, onError) {
  const read = async (following) => {
    for await (const message of messages("GetSummary", { ...request, follow: following }, signal)) {
      if (!signal.aborted) onHeard(message?.summary);
    }
  };
  while (!signal.aborted) {
    try {
      if (!(await withOpenCall(() => read(true)))) await read(false);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
    await pause(POLL_MS);
  }
}

async function withOpenCall(work) {
  for (let slot = 0; slot < OPEN_CALLS; slot++) {
    const ran = await navigator.locks.request(`follow-${slot}`, { ifAvailable: true }, async (lock) => {
      if (lock) await work();
      return Boolean(lock);
    });
    if (ran) return true;
  }
  return false;
}
