// The table as a player sees it: their own character, the party and the foes, and the history.

import { byId, classes, draw, dropdown, make } from "./dom.js";
import { ask } from "./link.js";
import { sit } from "./lobby.js";
import { logRow } from "./rolls.js";

const MOST_LOGGED = 300;
const FIRST_ROLL_ID = 1;
const entries = new Map();

// Returns the top of the page: the player's badge, name, health and conditions, and whose turn it is.
export function ownHeader(form) {
  const { me } = form;
  const nameLine = make(
    "span",
    { key: "name", className: "row" },
    make("b", { id: "name", className: "name" }, me.name),
    make("span", { id: "brief" }, me.brief),
  );
  const lines = make("span", { key: "lines", className: "name" }, nameLine, healthBar(me), stateLine(form));
  return [badge(me), lines];
}

// Returns the line with the player's conditions and whose turn it is.
function stateLine(form) {
  const { me } = form;
  const parts = [...me.states];
  if (me.has_turn) parts.unshift("Your turn");
  // Someone else's turn goes last, so that a long name cannot push the player's conditions out of sight.
  else if (form.turn_of) parts.push(`${form.turn_of}’s turn`);
  return make("small", { id: "state", className: classes({ turn: me.has_turn }) }, parts.filter(Boolean).join(" · "));
}

// Returns the player's counters, each with its help, and their way to heal themselves.
export function sheetPanel(form, act, recover) {
  const { me } = form;
  const panel = [make("p", { key: "state" }, me.state || "There is nothing on your sheet to keep track of.")];
  if (me.recovery) {
    panel.push(make("button", { key: "recovery", className: "control", onclick: recover }, me.recovery));
  }
  return [...panel, ...me.counters.map((counter) => counterRow(counter, act))];
}

function counterRow(counter, act) {
  const stepper = (sign, by, spokenName, disabled) => {
    const onclick = () => act({ counter: [counter.name, by] });
    const label = `${counter.name}: ${spokenName}`;
    return make("button", { key: spokenName, className: "step", label, disabled, onclick }, sign);
  };
  return make(
    "div",
    { key: counter.name, className: "row control" },
    make("span", { className: "name" }, counter.name, make("small", {}, counter.help)),
    stepper("−", -1, "less", counter.count <= counter.least),
    make("b", { className: "count" }, `${counter.count}`),
    stepper("+", 1, "more", false),
  );
}

// Returns the Table tab: the choice of game, the way to give up this character, and a row for each creature.
// `setAskingToLeave` shows or hides the question that confirms giving them up.
export function partyPanel(form, change, isAskingToLeave, setAskingToLeave) {
  const options = form.games.map((game) => [game.id, game.title]);
  const games = dropdown(options, form.game, (system) => change({ system }), { label: "Game", className: "wide" });
  const toggleQuestion = () => setAskingToLeave(!isAskingToLeave);
  const leave = make("button", { key: "leave", onclick: toggleQuestion }, "Play someone else");
  const panel = [make("div", { key: "games", className: "row" }, games, leave)];
  if (isAskingToLeave) {
    const question = make("span", { className: "name" }, `Give up ${form.me.name}?`);
    const yes = make("button", { key: "yes", onclick: () => sit(null) }, "Give up");
    const no = make("button", { key: "no", onclick: () => setAskingToLeave(false) }, "Keep");
    panel.push(make("div", { key: "leaving", className: "row" }, question, yes, no));
  }
  return [...panel, form.fight && make("h2", {}, form.fight), ...form.party.map(creatureRow)];
}

function creatureRow(creature) {
  const markedName = [creature.mark, creature.name].filter(Boolean).join(" ");
  const name = make("b", { className: "name" }, markedName);
  const words = make("span", { key: "words", className: "row" }, name, make("small", {}, creature.line));
  const lines = make("span", { key: "lines", className: "name" }, words, healthBar(creature));
  return make("div", { key: `creature ${creature.id}`, className: "row creature" }, badge(creature), lines);
}

// Returns a hero's initial on their colour. A foe has none.
function badge(creature) {
  if (creature.colour === null) return null;
  const initial = creature.name.match(/[\p{L}\p{N}]/u)?.[0] ?? "";
  return make("span", { key: "badge", className: "badge", tone: `hero${creature.colour}` }, initial.toUpperCase());
}

function healthBar({ bar }) {
  if (!bar) return null;
  let tone = "health";
  if (bar.low) tone = "bad";
  const health = make("i", { key: "health", tone, share: bar.share });
  const temporary = make("i", { key: "temporary", tone: "mixed", share: bar.temporary });
  return make("span", { key: "bar", className: "bar" }, health, temporary);
}

export function clearLog() {
  entries.clear();
  addToLog([]);
}

// Adds rolls to the history, or replaces their earlier versions.
export function addToLog(added) {
  added.forEach((entry) => entries.set(entry.id, entry));
  const newestFirst = [...entries.values()].sort((a, b) => b.id - a.id);
  const tooOld = newestFirst.splice(MOST_LOGGED);
  tooOld.forEach((entry) => entries.delete(entry.id));
  draw(byId("log"), newestFirst.map(logRow));
  const hasOlder = entries.size > 0 && oldestWithoutGap() > FIRST_ROLL_ID;
  const isFull = entries.size >= MOST_LOGGED;
  byId("older").hidden = !hasOlder || isFull; // The button that loads more.
  byId("oldest").hidden = !hasOlder || !isFull; // The note that stands in its place.
}

// Returns the lowest id down to which no roll is missing. A much older one arrives by itself if the GM corrects it.
function oldestWithoutGap() {
  let id = Math.max(...entries.keys());
  while (entries.has(id - 1)) id -= 1;
  return id;
}

byId("older").onclick = async () => {
  const older = await ask(`older?before=${oldestWithoutGap()}`).catch(() => ({ entries: [] }));
  addToLog(older.entries);
};
