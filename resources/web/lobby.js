// The page of a phone that has no character.

import { byId, draw, make, say } from "./dom.js";
import { ask } from "./link.js";

// Shows why the phone has no character, and those that it can take. A phone that is shut out has no `characters`.
export function showLobby(characters, reason) {
  say("reason", reason);
  if (!characters) {
    draw(byId("characters"), []);
    return;
  }
  let question = "Who are you playing?";
  if (characters.length === 0) question = "Ask the GM to open your character to players.";
  draw(byId("characters"), [make("h2", {}, question), ...characters.map(characterButton)]);
}

// Asks for the character with this id. With null, gives up the one that the phone has.
export function sit(character) {
  ask("sit", () => ({ character })).catch((error) => say("reason", error.message));
}

function characterButton(character) {
  let state = "";
  if (character.asked) state = "Waiting for the GM to agree…";
  else if (character.taken) state = "On another phone. Tap to ask the GM for it.";
  const properties = { key: character.id, label: character.name, onclick: () => sit(character.id) };
  return make("button", properties, character.name, state && make("small", {}, state));
}
