// What the player has asked for and the laptop has not yet answered. It is sent in order, and outlasts a reload.
//
// Each request names the serial of the roll that it was made on: the visible form, or what the request before it
// made of that. The laptop refuses any other, so nothing is changed or rolled that was not seen.

import { Refusal, ask, memory, requestId } from "./link.js";

// A roll or an act that has waited this long is no longer wanted. The laptop is only asked whether it was carried out.
const LONGEST_WAIT_MS = 120_000;
const UNSEATED = [401, 403, 410]; // The statuses that mean that this phone has no character.
export const UNANSWERED = "Your last roll may or may not have been made: ask the GM.";
let { serial, requests } = memory.get("outbox") ?? { serial: "", requests: [] };
let listener = {};
let sending = false;
let formIsOutdated = false;
let justCommitted = false;

// Every tab of the browser shares the store, so it is written only when this tab's requests change.
function saveQueue(remaining) {
  requests = remaining;
  memory.set("outbox", { serial, requests });
}

const queuedCommitment = () => requests.find((request) => request.commits);
// Until the form that follows a commitment is drawn, the visible one is of a roll that has been made.
export const committing = () => justCommitted || Boolean(queuedCommitment());
export const waiting = () => requests.length > 0;

// The listener has `form`, `committed`, `told`, `refused` and `changed`.
export function listen(to) {
  listener = to;
}

export function post(path, body, commits = false) {
  saveQueue([...requests, { path, body: { ...body, request: requestId() }, commits, at: Date.now() }]);
  refresh();
}

// Posts a commitment: a roll, the use of a move, or the end of a turn. Only one can wait at a time.
export function commit(path, body) {
  post(path, body, true);
}

// Sends whatever is waiting, and then loads the form again.
export async function refresh() {
  formIsOutdated = true;
  listener.changed();
  if (sending) return;
  sending = true;
  while (formIsOutdated || waiting()) {
    if (waiting()) await sendFirst();
    else await loadForm();
  }
  sending = false;
  listener.changed();
}

// Drops every waiting request, and returns whether a commitment was among them.
export function abandon() {
  const lost = Boolean(queuedCommitment());
  if (waiting()) saveQueue([]);
  return lost;
}

// Sends the oldest waiting request, and tells the listener what came of it.
async function sendFirst() {
  const first = requests[0];
  // This is called again for each retry, as the request may have grown too old meanwhile.
  const body = () => {
    const noLongerWanted = first.earlierRefusal || Date.now() - first.at > LONGEST_WAIT_MS;
    if (first.path !== "change" && noLongerWanted) return { ...first.body, serial, late: true };
    return { ...first.body, serial };
  };
  try {
    const answer = await ask(first.path, body);
    serial = answer.serial;
    saveQueue(requests.filter((request) => request !== first));
    if (first.commits) {
      justCommitted = true;
      listener.committed(answer);
    }
    if (answer.words) listener.told(answer.words);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    dropRefused(first, error);
  }
  formIsOutdated = true;
}

// Drops a refused request and those that depend on it, and tells the player.
function dropRefused(first, error) {
  const standsAlone = (request) => request.path === "act" && !request.commits; // Such as a change to a counter.
  if (standsAlone(first)) {
    saveQueue(requests.filter((request) => request !== first));
    listener.refused(error.message);
    return;
  }
  const commitment = queuedCommitment();
  const independent = requests.filter(standsAlone);
  if (commitment && commitment !== first) {
    // A roll behind a refused change is not made. But another tab may have sent it, so the laptop is asked first.
    saveQueue([{ ...commitment, earlierRefusal: error.message }, ...independent]);
    return;
  }
  saveQueue(independent);
  if (commitment) listener.refused(refusedCommitmentText(commitment, error));
  else listener.refused(error.message);
}

// Returns what to tell the player when the laptop has refused a commitment.
function refusedCommitmentText(commitment, error) {
  if (UNSEATED.includes(error.status)) return UNANSWERED;
  const reason = commitment.earlierRefusal ?? error.message;
  if (commitment.path === "roll") return `Nothing was rolled. ${reason}`;
  return `Nothing was done. ${reason}`;
}

// Fetches the form and hands it to the listener, unless the player has asked for something more meanwhile.
async function loadForm() {
  formIsOutdated = false;
  try {
    const form = await ask("form");
    if (waiting()) return;
    const changedByLaptop = form.serial !== serial;
    serial = form.serial;
    justCommitted = false;
    listener.form(form, changedByLaptop);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    justCommitted = false;
    // The news will say why this phone has no character.
    if (!UNSEATED.includes(error.status)) listener.refused(error.message);
  }
}
