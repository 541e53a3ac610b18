// What the player has asked for and the laptop has not yet answered. It is sent in order, and outlasts a reload.
//
// Each request names the serial of the roll that it was made on: the visible form, or what the request before it
// made of that. The laptop refuses any other, so nothing is changed or rolled that was not seen.

import { Refusal, ask, memory, requestId } from "./link.js";

// A roll that has waited this long is no longer wanted. The laptop is only asked whether it was made.
const LONGEST_WAIT_MS = 120_000;
export const UNANSWERED = "Your last roll may or may not have been made: ask the GM.";
let { serial, requests } = memory.get("outbox") ?? { serial: "", requests: [] };
let listener = {};
let sending = false;
let outdated = false;
let justRolled = false;

// Every tab of the browser shares the store, so it is written only when this tab's requests change.
function keep(remaining) {
  requests = remaining;
  memory.set("outbox", { serial, requests });
}

const queuedRoll = () => requests.find((request) => request.path === "roll");
// Until the form that follows a roll is drawn, the visible one is of a roll that has been made.
export const rolling = () => justRolled || Boolean(queuedRoll());
export const waiting = () => requests.length > 0;

// The listener has `form`, `rolled`, `refused` and `changed`.
export function listen(to) {
  listener = to;
}

export function post(path, body) {
  keep([...requests, { path, body: { ...body, request: requestId() }, at: Date.now() }]);
  refresh();
}

// Sends whatever is waiting, and then loads the form again.
export async function refresh() {
  outdated = true;
  listener.changed();
  if (sending) return;
  sending = true;
  while (outdated || waiting()) {
    if (waiting()) await sendFirst();
    else await loadForm();
  }
  sending = false;
  listener.changed();
}

// Drops every waiting request, and returns whether a roll was among them.
export function abandon() {
  const lost = Boolean(queuedRoll());
  if (waiting()) keep([]);
  return lost;
}

async function sendFirst() {
  const first = requests[0];
  const body = () => {
    const noLongerWanted = first.stoppedBy || Date.now() - first.at > LONGEST_WAIT_MS;
    if (first.path === "roll" && noLongerWanted) return { ...first.body, serial, late: true };
    return { ...first.body, serial };
  };
  try {
    const answer = await ask(first.path, body);
    serial = answer.serial;
    keep(requests.filter((request) => request !== first));
    if (answer.entry) {
      justRolled = true;
      listener.rolled(answer.entry);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refused(first, error);
  }
  outdated = true;
}

// Drops the waiting requests after one has been refused, and tells the player.
function refused(first, error) {
  const roll = queuedRoll();
  if (roll && roll !== first) {
    // A roll behind a refused change is not made. But another tab may have sent it, so the laptop is asked first.
    keep([{ ...roll, stoppedBy: error.message }]);
    return;
  }
  keep([]);
  const unseated = error.status === 401 || error.status === 403;
  if (!roll) listener.refused(error.message);
  else if (unseated) listener.refused(UNANSWERED);
  else listener.refused(`Nothing was rolled. ${roll.stoppedBy ?? error.message}`);
}

async function loadForm() {
  outdated = false;
  try {
    const form = await ask("form");
    if (waiting()) return;
    serial = form.serial;
    justRolled = false;
    listener.form(form);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    justRolled = false;
    // The news will say why this phone has no character.
    if (error.status > 403) listener.refused(error.message);
  }
}
