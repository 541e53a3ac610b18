// The page of a phone that has a character: what each tap sends, and which panel is open.

import { assume, modifiersPanel, movesPanel, quickRow, tabsRow, targetBar, targetsPanel } from "./choices.js";
import { byId, classes, draw, say } from "./dom.js";
import { awaitFaces, awaitingFaces, clearFaces, connectFooter, showFooter, typedFaces, usesOwnDice } from "./footer.js";
import { memory } from "./link.js";
import { oddsCard } from "./odds.js";
import * as outbox from "./outbox.js";
import { extrasPanel, resultCard } from "./rolls.js";
import { addToLog, ownHeader, partyPanel, sheetPanel } from "./table.js";

const DOUBLE_TAP_MS = 700;
const NEWS_MS = 8000;
const PANELS = ["moves", "targets", "modifiers", "sheet", "extras", "table"];
let form = null;
let openPanel = "moves";
let justPickedTarget = false; // The list of targets then closes, unless the target turns out to have controls.
let isAskingToLeave = false;
let connected = false;
let lastSentAt = -Infinity;
let changedByLaptopAt = -Infinity;
let newsTimer = null;
// A message goes when the player does something else. News also fades, and a refusal goes once the roll changes.
let message = { text: "", isRefusal: false, serial: null };

const invalidField = () => [...document.querySelectorAll("input.number")].find((field) => !field.validity.valid);

function tell(text, isRefusal = false) {
  message = { text, isRefusal, serial: null };
  clearTimeout(newsTimer);
  if (text && !isRefusal) newsTimer = setTimeout(() => tell(""), NEWS_MS);
  showStatus();
}

// Sends a change to the roll that is being set up, such as `{ move: id }`.
function change(body) {
  tell("");
  if (awaitingFaces()) clearFaces();
  justPickedTarget = body.only_target !== undefined;
  // The tap shows at once, however slow the link, so that a second one takes it back.
  assume(form, body);
  showChoices();
  outbox.post("change", body);
}

function act(body) {
  tell("");
  outbox.post("act", { ...body, system: form.system });
}

// Returns whether a tap that rolls or spends something should count. It does not if it is a double tap, if
// another is still under way, or if the roll changed just before it. One that counts clears the message and keyboard.
function acceptTap() {
  const isDoubleTap = performance.now() - lastSentAt < DOUBLE_TAP_MS;
  if (isDoubleTap || outbox.committing()) return false;
  if (performance.now() - changedByLaptopAt < DOUBLE_TAP_MS) {
    tell("Nothing was rolled, as the roll has just changed. Check it, and tap again.", true);
    return false;
  }
  lastSentAt = performance.now();
  // On some phones a field keeps the keyboard through a tap, and would go on showing what was rolled.
  document.activeElement.blur();
  tell("");
  return true;
}

// Does what the main button says: the action that is waiting for its faces, or else the selected move.
function submit() {
  const awaiting = awaitingFaces();
  if (invalidField() && !awaiting) {
    open("modifiers");
    invalidField().focus();
    return;
  }
  if (!acceptTap()) return;
  let faces = null;
  if (usesOwnDice(form)) faces = typedFaces();
  if (awaiting?.end_turn) outbox.commit("act", { ...awaiting, faces, system: form.system });
  else if (!awaiting && form.no_roll) outbox.commit("act", { use: true, system: form.system });
  else outbox.commit("roll", { ...awaiting, faces });
}

function reroll() {
  const action = { reroll: form.result.id, dice: form.result.reroll.pick?.picked };
  if (usesOwnDice(form) && form.result.reroll.needs_dice) askForFaces(action);
  else if (acceptTap()) outbox.commit("roll", action);
}

// Picks a die for the second throw, or puts it back. One too many pushes out the one that was picked first.
function pickDie(die) {
  const offer = form.result.reroll;
  const others = offer.pick.picked.filter((picked) => picked !== die);
  if (others.length < offer.pick.picked.length) offer.pick.picked = others;
  else offer.pick.picked = [...others, die].slice(-offer.pick.most);
  offer.advice = "…";
  if (awaitingFaces()) clearFaces();
  showResult(form.result, form.just_rolled);
  act({ pick: [form.result.id, offer.pick.picked] });
}

function endTurn() {
  const action = { end_turn: form.round };
  if (usesOwnDice(form) && form.saves_due.length > 0) askForFaces(action);
  else if (acceptTap()) outbox.commit("act", { ...action, system: form.system });
}

function recover() {
  if (acceptTap()) outbox.commit("act", { recover: true, system: form.system });
}

function askForFaces(action) {
  awaitFaces(action);
  tell("");
}

function open(panel) {
  openPanel = panel;
  isAskingToLeave = false;
  byId("odds").classList.remove("whole");
  byId("lower").classList.remove("whole");
  showChoices();
}

function openOrClose(panel) {
  if (openPanel === panel) open("moves");
  else open(panel);
}

function setAskingToLeave(isAsking) {
  isAskingToLeave = isAsking;
  showChoices();
}

// Returns a text that changes when a form is for another move or another call.
function rollKey(someForm) {
  if (someForm.call?.chosen) return `call ${someForm.call.id}`;
  return someForm.selected;
}

// Draws a form that the laptop has sent. `changedByLaptop` says that its roll differs through no tap on this page.
function showForm(next, changedByLaptop) {
  const isFirstForm = !form;
  form = next;
  dropOutdatedRefusal();
  // The key is kept in `memory` because it must outlast a reload, as the typed faces do.
  const isAnotherRoll = rollKey(form) !== memory.get("roll key");
  memory.set("roll key", rollKey(form));
  const awaitedActionIsGone = isAwaitedActionGone();
  if (!isFirstForm && (changedByLaptop || awaitedActionIsGone)) changedByLaptopAt = performance.now();
  if (isAnotherRoll || awaitedActionIsGone) resetForNewRoll();
  chooseOpenPanel(isAnotherRoll);
  draw(byId("me"), ownHeader(form));
  byId("end").hidden = form.round === 0;
  draw(byId("odds"), oddsCard(form));
  showResult(form.result, form.just_rolled);
  showChoices();
  if (isFirstForm) byId("moves").querySelector(".item[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  showStatus();
}

// Clears a refusal once the roll has changed from the one in the first form that followed it.
function dropOutdatedRefusal() {
  const rollHasChanged = message.serial !== null && message.serial !== form.serial;
  if (message.isRefusal && rollHasChanged) message.text = "";
  message.serial = form.serial;
}

// Discards whatever was typed for the previous roll, and puts the odds back to their top and their usual size.
function resetForNewRoll() {
  byId("modifiers").replaceChildren();
  byId("quick").replaceChildren();
  clearFaces();
  byId("odds").scrollTop = 0;
  byId("odds").classList.remove("whole");
}

// Returns whether the player is typing faces for a re-roll or a turn's end that can no longer be done that way.
function isAwaitedActionGone() {
  const awaiting = awaitingFaces();
  if (!awaiting) return false;
  if (!form.real_dice) return true;
  if (awaiting.end_turn) return !form.me.has_turn;
  const isSameResult = form.result?.id === awaiting.reroll;
  return !(isSameResult && canReroll(form.result));
}

function canReroll(entry) {
  return Boolean(entry?.reroll) && !entry.reroll.refusal;
}

// Opens the panel that a new form calls for, or closes one that has done its job.
function chooseOpenPanel(isAnotherRoll) {
  const targetHasControls = form.targets.some((target) => target.controls.length > 0);
  const hasFinishedTargeting = justPickedTarget && !targetHasControls;
  if (openPanel === "targets" && (hasFinishedTargeting || form.call?.chosen)) openPanel = "moves";
  justPickedTarget = false;
  if (openPanel === "extras" && !form.result?.extras) openPanel = "moves";
  if (isAnotherRoll && form.call?.chosen && form.call.asks_for_numbers) openPanel = "modifiers";
}

function showChoices() {
  draw(byId("tabs"), tabsRow(form, openPanel, open, change));
  draw(byId("moves"), movesPanel(form, open, change));
  draw(byId("targets"), targetsPanel(form, change));
  draw(byId("modifiers"), modifiersPanel(form, change));
  draw(byId("sheet"), sheetPanel(form, act, recover));
  draw(byId("extras"), extrasPanel(form.result, act));
  draw(byId("party"), partyPanel(form, change, isAskingToLeave, setAskingToLeave));
  draw(byId("target"), targetBar(form));
  draw(byId("quick"), quickRow(form, openPanel === "modifiers", () => openOrClose("modifiers"), change));
  for (const panel of PANELS) byId(panel).hidden = panel !== openPanel;
  byId("lower").dataset.open = openPanel;
  byId("target").disabled = form.targets.length === 0;
  byId("target").setAttribute("aria-expanded", openPanel === "targets");
  byId("me").setAttribute("aria-expanded", openPanel === "sheet");
}

// Shows the player's last roll. Unless it is fresh, it is one line, and stays only while something can be spent on it.
function showResult(entry, fresh) {
  const offersSpending = (canReroll(entry) || entry?.extras) && !form?.call?.chosen;
  byId("result").hidden = !(entry && (fresh || offersSpending));
  byId("result").className = classes({ brief: !fresh });
  if (entry) draw(byId("result"), resultCard(entry, !fresh, reroll, () => openOrClose("extras"), pickDie));
}

function showStatus() {
  const [text, isBad] = statusMessage();
  say("error", text);
  byId("error").className = classes({ bad: isBad });
  byId("end").disabled = !form?.me.has_turn || outbox.committing();
  showFooter(form, outbox.committing());
}

// Returns what the player most needs to be told, and whether it is bad news.
function statusMessage() {
  if (invalidField()) return [invalidField().validationMessage, true];
  if (message.text) return [message.text, message.isRefusal];
  if (form && awaitingFaces()?.end_turn) return [`Type one face for each: ${form.saves_due.join("; ")}.`, false];
  if (form && awaitingFaces()) return ["Type the faces of the re-roll, and tap Record.", false];
  if (connected || !outbox.waiting()) return [form?.notice, true];
  if (outbox.committing()) {
    const promise = "That will be done if the laptop is back within two minutes.";
    return [`${promise} If not, ask the GM whether sharing is on.`, true];
  }
  return ["That will be sent when the laptop is back.", true];
}

export function connectionChanged(isConnected) {
  const hasComeBack = isConnected && !connected;
  connected = isConnected;
  showStatus();
  // The laptop may have been started again meanwhile.
  if (hasComeBack && form) outbox.refresh();
}

// Forgets the form and whatever was waiting to be sent. Returns a warning if a roll was among that.
export function leavePlay() {
  form = null;
  openPanel = "moves";
  isAskingToLeave = false;
  clearFaces();
  if (outbox.abandon() || message.text === outbox.UNANSWERED) return outbox.UNANSWERED;
  return "";
}

outbox.listen({
  form: showForm,
  refused: (text) => tell(text, true),
  changed: showStatus,
  committed(answer) {
    clearFaces();
    if (!answer.entry || !form) return;
    addToLog([answer.entry]);
    open("moves");
    showResult(answer.entry, true);
  },
  told: tell,
});
connectFooter(submit, () => tell(""));
byId("modifiers").oninput = showStatus;
byId("me").onclick = () => openOrClose("sheet");
byId("target").onclick = () => openOrClose("targets");
byId("end").onclick = endTurn;
byId("result").onclick = ({ target }) => {
  if (!target.closest("button")) byId("lower").classList.toggle("whole");
};
byId("odds").onclick = () => byId("odds").classList.toggle("whole");
// Another tab of this browser may have changed the roll.
document.addEventListener("visibilitychange", () => {
  if (form && !document.hidden) outbox.refresh();
});
