// The three panels of what to roll: the moves, the targets and the modifiers.

import { controlWidgets } from "./controls.js";
import { dropdown, make, toggle } from "./dom.js";

// Marks in the form what a change asks for, ahead of the laptop's answer.
export function assume(form, asked) {
  const targetWithId = (id) => form.targets.find((target) => target.id === id);
  if (asked.change) {
    const [key, value] = asked.change;
    setControl(form.controls, key, value);
  }
  if (asked.target) {
    const [id, chosen] = asked.target;
    targetWithId(id).chosen = chosen;
  }
  if (asked.target_change) {
    const [id, key, value] = asked.target_change;
    setControl(targetWithId(id).controls, key, value);
  }
  if (asked.move !== undefined) chooseOnly(form.moves, asked.move);
  if (asked.kind) chooseOnly(form.kinds, asked.kind);
  if (asked.system) form.game = asked.system;
}

function setControl(controls, key, value) {
  for (const control of controls) {
    if (control.key === key) Object.assign(control, { value, text: `${value}` });
  }
}

function chooseOnly(options, id) {
  for (const option of options) option.chosen = option.id === id;
}

export function movesPanel(form, change) {
  const panel = [];
  if (form.call) {
    const onclick = () => change({ call: true });
    panel.push(toggle(form.call.chosen, { key: "call", className: "item call", onclick }, form.call.title));
  }
  panel.push(gameAndKinds(form, change));
  if (form.columns.length > 0) {
    const headings = form.columns.map((heading) => make("small", {}, heading));
    panel.push(make("div", { key: "columns", className: "columns" }, ...headings));
  }
  return [...panel, ...form.moves.map((move) => moveRow(move, change))];
}

function gameAndKinds(form, change) {
  const options = form.games.map((game) => [game.id, game.title]);
  const games = dropdown(options, form.game, (system) => change({ system }), { label: "Game" });
  const kinds = form.kinds.map((kind) => {
    return toggle(kind.chosen, { key: kind.id, onclick: () => change({ kind: kind.id }) }, kind.label);
  });
  return make("div", { key: "games", className: "row" }, games, ...kinds);
}

function moveRow(move, change) {
  const onclick = () => change({ move: move.id });
  return toggle(
    move.chosen,
    { key: `move ${move.id}`, className: "item", label: move.name, title: move.why_unknown, onclick },
    make("span", { className: "name" }, move.name, " ", make("small", {}, move.line)),
    move.damage && make("span", { key: "damage", className: "figure" }, move.damage),
    make("b", { className: "figure" }, move.figure),
  );
}

export function targetsPanel(form, change) {
  if (form.targets.length === 0) return [make("p", {}, form.no_targets)];
  return form.targets.flatMap((target) => targetRows(target, change));
}

// Returns a target's button, and below it any controls of their own.
function targetRows(target, change) {
  const onclick = () => change({ target: [target.id, !target.chosen] });
  const button = toggle(
    target.chosen,
    { key: target.id, className: "item", label: target.name, onclick },
    make("span", { className: "name" }, target.name),
    make("small", {}, target.line),
  );
  if (target.controls.length === 0) return [button];
  const controls = target.controls.map((control) => ({ ...control, owner: target.name }));
  const widgets = controlWidgets(controls, (key, value) => change({ target_change: [target.id, key, value] }));
  return [button, make("div", { key: `${target.id} own`, className: "own" }, ...widgets)];
}

export function modifiersPanel(form, change) {
  if (form.controls.length === 0) return [make("p", {}, "This roll has no modifiers.")];
  return controlWidgets(form.controls, (key, value) => change({ change: [key, value] }));
}
