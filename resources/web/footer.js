// The bottom row: My dice, the faces, and the main button. It remembers what the faces that are being typed are for.

import { byId, say } from "./dom.js";
import { memory } from "./link.js";

export const usesOwnDice = (form) => Boolean(memory.get("own dice") && form?.real_dice);

// An action that waits for its faces is `{ reroll: id }` or `{ end_turn: round }`. With none, they are for the roll.
export const awaitingFaces = () => memory.get("awaiting");

export function awaitFaces(action) {
  memory.set("awaiting", action);
  byId("faces").focus();
}

// Forgets the typed faces, and what they were for.
export function clearFaces() {
  byId("faces").value = "";
  memory.set("faces", "");
  memory.set("awaiting", null);
}

// A keyboard for numbers may have no space, so a full stop separates faces, as a comma does.
export const typedFaces = () => byId("faces").value.replaceAll(".", " ");

// Draws the row. `isBusy` says that a roll or an act is still on its way to the laptop.
export function showFooter(form, isBusy) {
  const awaiting = awaitingFaces();
  const takesFaces = usesOwnDice(form) && Boolean(awaiting || !form.no_roll);
  showMainButton(form, takesFaces, isBusy);
  showOwnDice(form, takesFaces);
}

// Draws the button that says Roll, Use, or Record if it `takesFaces` that the player types.
function showMainButton(form, takesFaces, isBusy) {
  const awaiting = awaitingFaces();
  let verb = "Roll";
  if (takesFaces) verb = "Record";
  else if (form?.no_roll) verb = "Use";
  let detail = form?.formula;
  if (awaiting?.reroll) detail = "the re-roll";
  if (awaiting?.end_turn) detail = "your saves";
  let buttonText = verb;
  if (isBusy) buttonText = "Wait…";
  say("verb", buttonText);
  say("formula", detail);
  byId("roll").setAttribute("aria-label", verb);
  byId("roll").disabled = !(awaiting || form?.rollable) || isBusy;
}

// Draws the My dice button, which is Cancel while an action waits for its faces, and the field for the faces.
function showOwnDice(form, takesFaces) {
  const awaiting = awaitingFaces();
  if (awaiting) say("own", "Cancel");
  else say("own", "My dice");
  byId("own").disabled = !form?.real_dice;
  byId("own").setAttribute("aria-pressed", takesFaces && !awaiting);
  byId("faces").hidden = !takesFaces;
  if (form?.faces_are_digits === false) byId("faces").inputMode = "text";
  else byId("faces").inputMode = "decimal";
}

// Makes the row work. `submit` is the main button's action, and `changed` is called after anything else.
export function connectFooter(submit, changed) {
  byId("roll").onclick = submit;
  byId("faces").value = memory.get("faces") ?? "";
  byId("faces").onkeydown = (event) => {
    if (event.key === "Enter") submit();
  };
  byId("faces").oninput = ({ target }) => {
    memory.set("faces", target.value);
    changed();
  };
  byId("own").onclick = () => {
    if (awaitingFaces()) clearFaces();
    else memory.set("own dice", !memory.get("own dice"));
    changed();
    byId("faces").focus();
  };
}
