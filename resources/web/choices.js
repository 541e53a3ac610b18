// What to roll: the moves, the targets and the modifiers.

import { controlWidgets, quickWidgets } from "./controls.js";
import { classes, make, toggle } from "./dom.js";

const NO_MOVE = 0;

// Marks in the form what a change asks for, ahead of the laptop's answer.
export function assume(form, asked) {
  const targetWithId = (id) => form.targets.find((target) => target.id === id);
  if (asked.change) {
    const [key, value] = asked.change;
    setControl(form.controls, key, value);
  }
  if (asked.only_target !== undefined) chooseOnly(form.targets, asked.only_target);
  if (asked.target) {
    const [id, chosen] = asked.target;
    targetWithId(id).chosen = chosen;
  }
  if (asked.target_change) {
    const [id, key, value] = asked.target_change;
    setControl(targetWithId(id).controls, key, value);
  }
  // A call, and each game, has modifiers of its own. Until the laptop has sent them, Roll would use unseen ones.
  const leavesCall = form.call?.chosen && (asked.move !== undefined || asked.kind);
  if (leavesCall || asked.call || asked.system) form.rollable = false;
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

// Returns a button for each kind of roll, or just one for the moves, and then one for the table.
export function tabsRow(form, openPanel, open, change) {
  const showsMoves = openPanel === "moves";
  let tabs = [toggle(showsMoves, { key: "moves", onclick: () => open("moves") }, form.moves_title)];
  if (form.kinds.length > 0) {
    tabs = form.kinds.map((kind) => {
      const onclick = () => {
        open("moves");
        if (!kind.chosen) change({ kind: kind.id });
      };
      return toggle(showsMoves && kind.chosen, { key: kind.id, onclick }, kind.label);
    });
  }
  return [...tabs, toggle(openPanel === "table", { key: "table", onclick: () => open("table") }, "Table")];
}

export function movesPanel(form, open, change) {
  const panel = [];
  if (form.call) {
    const onclick = () => change({ call: true });
    panel.push(toggle(form.call.chosen, { key: "call", className: "item call", onclick }, form.call.title));
  }
  if (form.columns.length > 0) {
    const headings = form.columns.map((heading) => make("small", {}, heading));
    panel.push(make("div", { key: "columns", className: "columns" }, ...headings));
  }
  return [...panel, ...form.moves.map((move) => moveRow(move, open, change))];
}

function moveRow(move, open, change) {
  const onclick = () => {
    change({ move: move.id });
    if (move.id === NO_MOVE) open("modifiers"); // Its numbers are typed there.
  };
  return toggle(
    move.chosen,
    { key: `move ${move.id}`, className: classes({ item: true, faded: move.faded }), label: move.name, onclick },
    make("span", { className: "name" }, move.name, " ", make("small", {}, move.line)),
    move.damage && make("span", { key: "damage", className: "figure" }, move.damage),
    make("b", { className: "figure" }, move.figure),
  );
}

// Returns what the bar above Roll says: whom the roll is against, and for one target, their conditions.
export function targetBar(form) {
  const chosen = form.targets.filter((target) => target.chosen);
  let words = chosen.map((target) => target.name).join(", ");
  if (form.call?.chosen) words = form.against || "The GM has set this roll";
  else if (form.targets.length === 0) words = "No target";
  else if (chosen.length === 0) words = "Choose a target";
  let states = "";
  if (chosen.length === 1) states = creatureOf(chosen[0], form).states.join(", ");
  const className = classes({ name: true, chosen: chosen.length > 0 });
  return [make("span", { className }, words, " ", make("small", {}, states))];
}

export function targetsPanel(form, change) {
  return form.targets.flatMap((target) => targetRows(target, form, change));
}

// Returns a target's row, and below it any controls of their own. Their name makes them the only target.
// The button beside it adds them to the others, or removes them.
function targetRows(target, form, change) {
  const toggleTarget = () => change({ target: [target.id, !target.chosen] });
  const onclick = () => change({ only_target: target.id });
  const name = toggle(
    target.chosen,
    { key: "name", className: "item", label: target.name, onclick },
    make("span", { className: "name" }, target.name),
    make("small", {}, creatureOf(target, form).line),
  );
  let verb = "Add";
  if (target.chosen) verb = "Remove";
  const properties = { key: "toggle", className: "add", label: `${verb} ${target.name}`, onclick: toggleTarget };
  const addOrRemove = (form.takes_several_targets || target.chosen) && make("button", properties, verb);
  const row = make("div", { key: target.id, className: "row" }, name, addOrRemove);
  if (target.controls.length === 0) return [row];
  const controls = target.controls.map((control) => ({ ...control, owner: target.name, help: "" }));
  const widgets = controlWidgets(controls, (key, value) => change({ target_change: [target.id, key, value] }));
  return [row, make("div", { key: `${target.id} own`, className: "own" }, ...widgets)];
}

function creatureOf(target, form) {
  return form.party.find((creature) => creature.id === target.id);
}

export function modifiersPanel(form, change) {
  if (form.controls.length === 0) return [make("p", {}, "This roll has no modifiers.")];
  return controlWidgets(form.controls, (key, value) => change({ change: [key, value] }));
}

// Returns the commonest modifiers, and the button for all of them, which counts any others that are set.
export function quickRow(form, showsAll, toggleAll, change) {
  const quick = form.quick.map((key) => form.controls.find((control) => control.key === key));
  const othersSet = form.controls.filter((control) => control.added && !form.quick.includes(control.key)).length;
  const count = othersSet > 0 && make("i", {}, `${othersSet}`);
  const more = toggle(showsAll, { key: "more", className: "more", label: "More", onclick: toggleAll }, "More", count);
  return [...quickWidgets(quick, (key, value) => change({ change: [key, value] })), more];
}
