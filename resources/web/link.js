// Talks to the laptop. A request that may not have arrived is sent again until it is answered.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const TIMEOUT_MS = 8000;
const NEWS_TIMEOUT_MS = 28000; // The laptop holds a request for news open for up to 20 seconds.
const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));
const underWay = new Set();
let reportConnection = () => {};

export function onConnection(listener) {
  reportConnection = listener;
}

// What survives a reload. Some private modes refuse storage; the page then lasts as long as its tab.
export const memory = {
  values: {},
  get(key) {
    try {
      return this.values[key] ?? JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    this.values[key] = value;
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      return;
    }
  },
};

// Sends a request until it is answered, and returns the answer. Throws a Refusal if the laptop says no.
// `body` gives what to post, and is called again for each attempt.
export async function ask(path, body) {
  let timeoutMs = TIMEOUT_MS;
  if (path.startsWith("news")) timeoutMs = NEWS_TIMEOUT_MS;
  let method = "GET";
  if (body) method = "POST";
  while (true) {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), timeoutMs);
    underWay.add(attempt);
    try {
      const response = await fetch(`/api/${path}`, {
        method,
        body: body && JSON.stringify(body()),
        headers: { "Content-Type": "application/json", Authorization: `Bearer ${memory.get("token")}` },
        signal: attempt.signal,
      });
      const answer = await response.json();
      reportConnection(true);
      if (response.ok) return answer;
      if (response.status !== 429) throw new Refusal(response.status, answer.error);
      await pause(answer.wait);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (attempt.signal.reason === "woken") continue;
      reportConnection(false);
      await pause(1);
    } finally {
      clearTimeout(timer);
      underWay.delete(attempt);
    }
  }
}

// Starts every waiting request again. After sleep or a change of network, one may be dead without knowing it.
function wake() {
  if (!document.hidden) underWay.forEach((attempt) => attempt.abort("woken"));
}
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("offline", wake);

export function requestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
