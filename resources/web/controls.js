// One widget for each kind of control. Each shows what the laptop sent, and reports a change through `set`.

import { dropdown, make, toggle } from "./dom.js";

const WIDGETS = {
  number: numberField,
  counter: stepButtons,
  toggle: onOrOff,
  choice: choiceList,
  notation: notationField,
};

// These stand side by side above Roll.
const QUICK_WIDGETS = { counter: firstStepButton, toggle: chip, choice: bareList, notation: bareNotationField };

export function controlWidgets(controls, change) {
  return controls.map((control) => WIDGETS[control.kind](control, (value) => change(control.key, value)));
}

export function quickWidgets(controls, change) {
  return controls.map((control) => QUICK_WIDGETS[control.kind](control, (value) => change(control.key, value)));
}

// Returns a field between − and + buttons. While its text is invalid, the control keeps its value from before.
function numberField(control, set) {
  const oninput = ({ target: field }) => {
    const value = wholeNumber(field.value);
    // If 12 is too high, the value to go back to is not the 1 that the field held on the way there.
    field.valueBeforeTyping ??= control.value;
    if (value >= control.low && value <= control.high) {
      field.setCustomValidity("");
      set(value);
    } else {
      field.setCustomValidity(`${control.label} must be a whole number from ${control.low} to ${control.high}.`);
      set(field.valueBeforeTyping);
    }
  };
  const properties = { className: "number", inputMode: "numeric", value: control.text, label: control.label, oninput };
  const field = make("input", properties);
  // A keyboard for numbers makes it hard to delete a sign, so typing replaces the whole number.
  field.addEventListener("focus", () => field.select());
  field.addEventListener("blur", () => delete field.valueBeforeTyping);
  const less = stepper(control, "−", -1, "less");
  const more = stepper(control, "+", 1, "more");
  return controlRow(control, nameOf(control), less, field, more);
}

// Returns a − or + button. It counts from the field, not from the laptop's last answer, so that quick taps all count.
function stepper(control, sign, step, spokenName) {
  const onclick = (event) => {
    const field = event.target.parentElement.querySelector("input");
    let value = control.value;
    if (field.validity.valid) value = wholeNumber(field.value);
    field.value = Math.min(control.high, Math.max(control.low, value + step));
    field.dispatchEvent(new Event("input", { bubbles: true }));
    delete field.valueBeforeTyping;
  };
  const label = `${control.label}: ${spokenName}`;
  return make("button", { key: spokenName, className: "step", label, onclick }, sign);
}

// Returns a button for each step of a small count, such as Edge and Second edge.
function stepButtons(control, set) {
  const buttons = control.steps.map((step, index) => {
    const lit = control.value > index;
    let valueIfTapped = index + 1;
    if (lit) valueIfTapped = index;
    const onclick = () => set(valueIfTapped);
    const disabled = index < control.least; // The GM has set it.
    const label = spokenLabel(control, step);
    return toggle(lit, { tone: control.tone, className: "wide", label, disabled, onclick }, step);
  });
  return controlRow(control, ...buttons, control.help && make("small", { className: "help" }, control.help));
}

// Returns one button for a small count, such as Edge. It goes up by one, or back to what the GM has set.
function firstStepButton(control, set) {
  const [name] = control.steps;
  let valueIfTapped = Math.min(control.value + 1, control.steps.length);
  if (control.value > control.least) valueIfTapped = control.least;
  let text = name;
  if (control.value > 1) text = `${name} ×${control.value}`;
  const properties = { key: control.key, tone: control.tone, label: name, onclick: () => set(valueIfTapped) };
  return toggle(control.value > 0, properties, text);
}

function chip(control, set) {
  const onclick = () => set(!control.value);
  return toggle(control.value, { key: control.key, tone: control.tone, onclick }, control.label);
}

function onOrOff(control, set) {
  const onclick = () => set(!control.value);
  const onSwitch = toggle(control.value, { className: "switch", label: spokenLabel(control, control.label), onclick });
  return controlRow(control, nameOf(control), onSwitch);
}

function choiceList(control, set) {
  return controlRow(control, nameOf(control), bareList(control, set));
}

function bareList(control, set) {
  const label = spokenLabel(control, control.label);
  return dropdown(control.options, control.value, set, { key: control.key, label });
}

function notationField(control, set) {
  return controlRow(control, bareNotationField(control, set), make("small", { className: "help" }, control.help));
}

function bareNotationField(control, set) {
  const oninput = (event) => set(event.target.value);
  const { value, label } = control;
  return make("input", { className: "wide", value, label, autocapitalize: "off", oninput });
}

function controlRow(control, ...parts) {
  return make("div", { key: control.key, className: "row control" }, ...parts);
}

// Returns a control's name, with its help under it, as a phone has no tooltips.
function nameOf(control) {
  const help = control.help !== control.label && make("small", {}, control.help);
  return make("span", { className: "name" }, control.label, help);
}

// Returns a label for a screen reader, which says whose control it is if it is a target's.
function spokenLabel(control, text) {
  if (control.owner) return `${control.owner}: ${text}`;
  return text;
}

// Returns NaN unless the text is a whole number.
function wholeNumber(text) {
  if (!/^\s*[-+−]?\d+\s*$/.test(text)) return NaN;
  return Number(text.replace("−", "-"));
}
