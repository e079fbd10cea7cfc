// The HTTP API, as docs/api.md describes it.
import { token } from "./token.js";

/** `status` is 0 where the server could not be reached. */
export class ApiError extends Error {
  constructor(status, detail = "", retryAfter = null) {
    super(detail);
    Object.assign(this, { status, retryAfter });
  }
}

export const wasStopped = (error) => error.name === "AbortError";

function unreachable(error) {
  throw wasStopped(error) ? error : new ApiError(0);
}

async function request(method, path, { query = {}, body, signal } = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const used = token();
  const headers = { Accept: "application/json" }; // or a proxy whose session has ended would send its sign-in page
  if (used) headers.Authorization = `Bearer ${used.replace(/[^ -~]/g, "?")}`;
  if (body) headers["Content-Type"] = body instanceof Blob ? "application/octet-stream" : "application/json";
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const address = `api/v1${path}?${new URLSearchParams(given)}`;
  const response = await fetch(address, { method, headers, body: sent, signal }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && used === token()) dispatchEvent(new Event("locked"));
  const { detail } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, detail ?? response.statusText, response.headers.get("Retry-After"));
}

/** Tells `onStep` of each step, and gives what the stream ends in. */
async function follow(response, onStep) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) throw new ApiError(0);
    const blocks = (unread + value).split(/\r?\n\r?\n/);
    unread = blocks.pop();
    for (const block of blocks) {
      const lines = block.split(/\r?\n/);
      const read = (name) => lines.find((line) => line.startsWith(name))?.slice(name.length).trim();
      if (!read("data:")) continue;
      const data = JSON.parse(read("data:"));
      if (read("event:") === "error") throw new ApiError(data.status, data.detail);
      if (read("event:") !== "step") return data;
      onStep(data);
    }
  }
}

/** Calls that all work on one source: an upload's id, or "" for the database. */
export function client(source = "") {
  const send = (method, path, options = {}) => request(method, path, { ...options, query: { source, ...options.query } });
  const json = (response) => response.json().catch(unreachable);
  return {
    send,
    get: (path, query, signal) => send("GET", path, { query, signal }).then(json),
    post: (path, body, options) => send("POST", path, { body, ...options }).then(json),
    remove: (path) => send("DELETE", path),
    stream: async (path, body, onStep, options) => follow(await send("POST", path, { body, ...options }), onStep),
  };
}
