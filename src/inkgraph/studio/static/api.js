// Speaking to the server.
import { withPatience } from "./notices.js";

/**
 * GET `path`, or POST `body` to it. A failure throws an Error with the server's reason, its `status`
 * if it answered, and `retry` if the same request may work later. `quiet` is for a caller that
 * shows by itself that it is waiting.
 */
export async function request(path, body, { quiet = false } = {}) {
  const headers = { "content-type": "application/json" };
  const options = body && { method: "POST", headers, body: JSON.stringify(body) };
  const sent = fetch(`api/${path}`, options);
  const response = await (quiet ? sent : withPatience(sent)).catch(() => {
    throw Object.assign(new Error("The studio is not answering."), { retry: true });
  });
  if (response.ok) return response;
  const unforeseen = { detail: response.statusText, retry: true };
  const { detail, retry } = await response.json().catch(() => unforeseen);
  throw Object.assign(new Error(detail), { status: response.status, retry });
}

export const api = async (...what) => (await request(...what)).json();

/** Runs `task` one call at a time. Calls made meanwhile become one more run, afterwards. */
export function coalesced(task) {
  let last = Promise.resolve();
  let waiting = false;
  const run = () => {
    waiting = false;
    return task();
  };
  return () => {
    if (!waiting) last = last.then(run, run);
    waiting = true;
    return last;
  };
}
