// Joins the table and listens for its news. The page draws what the laptop sends, and reports what is chosen: no rule,
// and no choice, lives here.

import { byId, say } from "./dom.js";
import { Refusal, ask, memory, onConnection } from "./link.js";
import { showLobby } from "./lobby.js";
import * as outbox from "./outbox.js";
import { connectionChanged, leavePlay } from "./play.js";
import { addToLog, clearLog } from "./table.js";

let isSeated = false;

function showTable(table) {
  isSeated = Boolean(table.me);
  byId("play").hidden = !isSeated;
  byId("lobby").hidden = isSeated;
  if (isSeated) {
    outbox.refresh();
    return;
  }
  const lostRollWarning = leavePlay();
  showLobby(table.characters, [lostRollWarning, table.reason].filter(Boolean).join(" "));
}

async function listen() {
  let seen = "";
  while (true) {
    const news = await ask(`news${seen}`);
    seen = `?after=${news.after}&version=${news.version}&visibility=${news.visibility}`;
    if (news.replaces_history) clearLog();
    addToLog(news.entries);
    if (news.table) showTable(news.table);
    else if (isSeated && news.entries.some((entry) => entry.is_own)) outbox.refresh();
  }
}

// Listens for news until the phone is shut out. A phone that the laptop does not know tries the code in its address.
async function start() {
  let joinedAt = -Infinity;
  while (true) {
    const ending = await listen().catch(asRefusal);
    const sharingHasEnded = ending.status === 410;
    if (sharingHasEnded) return shutOut(ending.message);
    if (ending.status !== 401) return shutOut(`${ending.message} Reload to try again.`);
    const hasJustJoined = performance.now() - joinedAt < 1000;
    if (hasJustJoined) return shutOut(ending.message);
    try {
      const seat = await ask("join", () => ({ code: location.hash.slice(1) }));
      memory.set("token", seat.token);
    } catch (error) {
      // If the code is refused, why the phone lost its seat is the more useful reason.
      if (error.status === 401) return shutOut(ending.message);
      return shutOut(error.message);
    }
    joinedAt = performance.now();
  }
}

function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

function shutOut(reason) {
  clearLog();
  showTable({ reason });
  onConnection(() => {});
  say("link", "Not at the table");
}

onConnection((isConnected) => {
  if (isConnected) say("link", "");
  else say("link", "Reconnecting…");
  const hasNothingToShow = !isSeated && byId("lobby").hidden;
  if (hasNothingToShow && !isConnected) {
    byId("lobby").hidden = false;
    showLobby(null, "Looking for the GM’s laptop. Whatever you tapped is kept, and is sent when it is found.");
  }
  connectionChanged(isConnected);
});
// Scanning a new code changes only the part after #, which reloads nothing by itself.
addEventListener("hashchange", () => location.reload());
start();
