// Calls to the server. A failure has the `code` and `reason` that gRPC would give.

const CALL_MS = 120_000;
/** The server sends an empty line every two seconds. */
export const SILENCE_MS = 7_000;

export const token = {
  get: () => sessionStorage.getItem("token"),
  set: (secret) => sessionStorage.setItem("token", secret),
  forget: () => sessionStorage.removeItem("token"),
};

export class ApiError extends Error {
  constructor({ code, reason, message }) {
    super(message);
    Object.assign(this, { code, reason });
  }
}

const asApiError = (error) =>
  error instanceof ApiError
    ? error
    : new ApiError({ code: "UNAVAILABLE", reason: "NO_ANSWER", message: error.message });

async function post(path, request, signal) {
  const headers = { "Content-Type": "application/json" };
  if (token.get()) headers.Authorization = `Bearer ${token.get()}`;
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(request), signal });
  if (!response.ok) throw new ApiError((await response.json()).error);
  return response;
}

export const call = (method, request, patience) => fetchJson(`api/${method}`, request, patience);

export async function fetchJson(path, request = {}, patience = CALL_MS) {
  try {
    return await (await post(path, request, AbortSignal.timeout(patience))).json();
  } catch (error) {
    throw asApiError(error);
  }
}

/** Yields each message, and null for each heartbeat. Fails when the server falls silent. */
export async function* messages(method, request, signal = new AbortController().signal) {
  const silence = new AbortController();
  let watchdog;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
  };
  try {
    heard();
    const response = await post(`api/${method}`, request, AbortSignal.any([signal, silence.signal]));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read()).done;) {
      heard();
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      for (const line of lines) {
        const message = JSON.parse(line || "{}");
        if (message.error) throw new ApiError(message.error);
        yield line ? message : null;
      }
    }
  } catch (error) {
    throw asApiError(error);
  } finally {
    clearTimeout(watchdog);
    silence.abort();
  }
}
