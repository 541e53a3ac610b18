// The player's page. It draws what the laptop sends and reports what is chosen: no rule, and no choice, lives here.

import { assume, modifiersPanel, movesPanel, targetsPanel } from "./choices.js";
import { byId, classes, draw, make, say } from "./dom.js";
import { Refusal, ask, memory, onConnection } from "./link.js";
import { oddsCard } from "./odds.js";
import * as outbox from "./outbox.js";
import { logRow, resultCard } from "./rolls.js";

const MOST_LOGGED = 200;
const DOUBLE_TAP_MS = 700;
const WILL_BE_SENT = "That will be sent when the laptop is back.";
const entries = new Map();
let form = null;
let connected = false;
let lastRollAt = -Infinity;
let changedByLaptopAt = -Infinity;
// Whether the next form follows from something that the player did.
let acted = true;
// A refusal stays until the player does something else, or the roll that it was about has changed.
let refusal = { text: "", serial: null };

const invalidField = () => [...document.querySelectorAll("input.number")].find((field) => !field.validity.valid);

function refuse(text) {
  refusal = { text, serial: null };
  showFooter();
}

function change(body) {
  refuse("");
  acted = true;
  // The tap shows at once, however slow the link, so that a second one takes it back.
  assume(form, body);
  showChoices();
  outbox.post("change", body);
}

function roll(extra = {}) {
  const isDoubleTap = performance.now() - lastRollAt < DOUBLE_TAP_MS;
  if (isDoubleTap || outbox.rolling()) return;
  if (invalidField()) {
    showTab("modifiers");
    invalidField().focus();
    return;
  }
  if (performance.now() - changedByLaptopAt < DOUBLE_TAP_MS) {
    refuse("Nothing was rolled, as the roll has just changed. Check it, and tap again.");
    return;
  }
  lastRollAt = performance.now();
  acted = true;
  // On some phones a field keeps the keyboard through a tap, and would go on showing what was rolled.
  document.activeElement.blur();
  refuse("");
  let faces = null;
  if (!byId("faces").hidden) faces = byId("faces").value;
  outbox.post("roll", { ...extra, faces });
}

// Returns a text that changes when a form is for another move or another call.
function rollKey(someForm) {
  if (someForm.call?.chosen) return someForm.heading;
  return someForm.selected;
}

function showForm(next) {
  const was = form;
  form = next;
  if (refusal.serial !== null && refusal.serial !== form.serial) refusal.text = "";
  refusal.serial = form.serial;
  if (was && rollKey(was) !== rollKey(form)) {
    // What was typed was for another roll.
    byId("modifiers").replaceChildren();
    keepFaces("");
    byId("upper").scrollTop = 0;
    if (!acted) changedByLaptopAt = performance.now();
  }
  acted = false;
  say("sheet", form.sheet);
  draw(byId("odds"), oddsCard(form));
  showResult(form.result, form.just_rolled);
  showChoices();
  if (!was) byId("moves").querySelector(".item[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  showFooter();
}

function showChoices() {
  draw(byId("moves"), movesPanel(form, change));
  draw(byId("targets"), targetsPanel(form, change));
  draw(byId("modifiers"), modifiersPanel(form, change));
  showTab(memory.get("tab") ?? "moves");
}

// Shows the player's last roll. Unless it is fresh, it gives way to the odds, and stays only while it can be re-rolled.
function showResult(entry, fresh) {
  const card = byId("result");
  const canReroll = entry?.reroll && !entry.reroll.refusal && !form?.call?.chosen;
  card.hidden = !entry;
  card.className = classes({ card: true, brief: !fresh, past: !fresh && !canReroll });
  if (!entry) return;
  let reroll = null;
  if (fresh || canReroll) reroll = () => roll({ reroll: entry.id });
  draw(card, resultCard(entry, !fresh, reroll));
}

function keepFaces(text) {
  byId("faces").value = text;
  memory.set("faces", text);
}

function showTab(chosen) {
  memory.set("tab", chosen);
  const tabs = [];
  const labels = { moves: form.moves_title, targets: "Targets", modifiers: "Modifiers", history: "History" };
  for (const [id, label] of Object.entries(labels)) {
    byId(id).hidden = id !== chosen;
    const attributes = { role: "tab", "aria-selected": id === chosen };
    const badge = badgeOf(id);
    tabs.push(make("button", { label, attributes, onclick: () => showTab(id) }, label, badge && make("i", {}, badge)));
  }
  draw(byId("tabs"), tabs);
}

// Returns the mark on a tab: "!" for a call that is waiting, or how many things are chosen there.
function badgeOf(tab) {
  if (tab === "moves" && form.call && !form.call.chosen) return "!";
  let count = 0;
  if (tab === "targets") count = form.targets.filter((target) => target.chosen).length;
  if (tab === "modifiers") count = form.controls.filter((control) => control.added).length;
  if (count === 0) return "";
  return `${count}`;
}

function showFooter() {
  const ownDice = Boolean(memory.get("own dice") && form?.real_dice);
  let verb = "Roll";
  if (ownDice) verb = "Record";
  let buttonText = verb;
  if (outbox.rolling()) buttonText = "Rolling…";
  else if (form?.call?.chosen && !ownDice) buttonText = "Roll for the GM";
  say("error", footerMessage());
  say("verb", buttonText);
  say("formula", form?.formula);
  byId("own").hidden = !form?.real_dice;
  byId("own").setAttribute("aria-pressed", ownDice);
  byId("faces").hidden = !ownDice;
  byId("roll").setAttribute("aria-label", verb);
  byId("roll").disabled = !form?.rollable || outbox.rolling();
}

function footerMessage() {
  if (invalidField()) return invalidField().validationMessage;
  if (refusal.text) return refusal.text;
  if (connected || !outbox.waiting()) return form?.notice;
  if (outbox.rolling()) return "Your roll will be made when the laptop is back.";
  return WILL_BE_SENT;
}

function showLog() {
  const newestFirst = [...entries.values()].sort((a, b) => b.id - a.id);
  newestFirst.splice(MOST_LOGGED).forEach((entry) => entries.delete(entry.id));
  draw(byId("log"), newestFirst.map(logRow));
}

function showTable(table) {
  say("name", table.me?.name ?? "Table Companion");
  byId("play").hidden = !table.me;
  byId("lobby").hidden = Boolean(table.me);
  if (table.me) outbox.refresh();
  else showLobby(table);
}

// Shows the characters that a phone can take, and why it has none.
function showLobby(table) {
  form = null;
  say("sheet");
  const rollWasLost = outbox.abandon() || refusal.text === outbox.UNANSWERED;
  say("reason", [rollWasLost && outbox.UNANSWERED, table.reason].filter(Boolean).join(" "));
  if (!table.characters) {
    draw(byId("characters"), []);
    return;
  }
  let question = "Who are you playing?";
  if (table.characters.length === 0) question = "Ask the GM to open your character to players.";
  draw(byId("characters"), [make("h2", {}, question), ...table.characters.map(characterButton)]);
}

function characterButton(character) {
  let state = "";
  if (character.asked) state = "Waiting for the GM to agree…";
  else if (character.taken) state = "On another phone. Tap to ask the GM for it.";
  const properties = { key: character.id, label: character.name, onclick: () => sit(character.id) };
  return make("button", properties, character.name, state && make("small", {}, state));
}

function sit(character) {
  if (connected) refuse("");
  else refuse(WILL_BE_SENT);
  ask("sit", () => ({ character })).catch((error) => say("reason", error.message));
}

async function listen() {
  let seen = "";
  while (true) {
    const news = await ask(`news${seen}`);
    seen = `?after=${news.after}&version=${news.version}`;
    news.entries.forEach((entry) => entries.set(entry.id, entry));
    if (news.table) showTable(news.table);
    else if (news.entries.some((entry) => entry.id === form?.result?.id)) outbox.refresh();
    if (news.entries.length) showLog();
  }
}

// Listens for news until the phone is shut out. A phone that the laptop does not know tries the code in its address.
async function start() {
  let joinedAt = -Infinity;
  while (true) {
    const ending = await listen().catch(asRefusal);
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
    entries.clear();
  }
}

function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

function shutOut(reason) {
  entries.clear();
  showLog();
  showTable({ reason });
  onConnection(() => {});
  showLink("Not at the table", "bad");
}

function showLink(text, tone) {
  say("link", text);
  byId("link").style.setProperty("--tone", `var(--${tone})`);
}

onConnection((isConnected) => {
  const hasComeBack = isConnected && !connected;
  connected = isConnected;
  if (connected) showLink("Connected", "good");
  else showLink("Reconnecting…", "bad");
  showFooter();
  // The laptop may have been started again meanwhile.
  if (hasComeBack && form) outbox.refresh();
});
outbox.listen({
  form: showForm,
  refused: refuse,
  changed: showFooter,
  rolled(entry) {
    if (!entries.has(entry.id)) entries.set(entry.id, entry);
    keepFaces("");
    showResult(entry, true);
    byId("upper").scrollTop = 0;
    showLog();
  },
});
byId("roll").onclick = () => roll();
byId("faces").onkeydown = (event) => {
  if (event.key === "Enter") roll();
};
byId("faces").value = memory.get("faces") ?? "";
byId("faces").oninput = ({ target }) => {
  memory.set("faces", target.value);
  refuse("");
};
byId("modifiers").oninput = showFooter;
byId("leave").onclick = () => sit(null);
byId("own").onclick = () => {
  memory.set("own dice", !memory.get("own dice"));
  refuse("");
  byId("faces").focus();
};
// Another tab of this browser may have changed the roll.
document.addEventListener("visibilitychange", () => {
  if (form && !document.hidden) outbox.refresh();
});
// Scanning a new code changes only the part after #, which reloads nothing by itself.
addEventListener("hashchange", () => location.reload());
start();
