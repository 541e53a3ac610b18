// One widget for each kind of control. Each shows what the laptop sent, and reports a change through `set`.

import { dropdown, make, toggle } from "./dom.js";

const WIDGETS = {
  number: numberField,
  counter: stepButtons,
  toggle: onOrOff,
  choice: choiceList,
  notation: notationField,
};

export function controlWidgets(controls, change) {
  return controls.map((control) => WIDGETS[control.kind](control, (value) => change(control.key, value)));
}

function numberField(control, set) {
  const oninput = ({ target: field }) => {
    const value = wholeNumber(field.value);
    // The value from before the typing began. On the way to 12 the field held 1, which nobody chose.
    field.lastChosen ??= control.value;
    if (value >= control.low && value <= control.high) {
      field.setCustomValidity("");
      set(value);
    } else {
      field.setCustomValidity(`${control.label} must be a whole number from ${control.low} to ${control.high}.`);
      set(field.lastChosen);
    }
  };
  const field = make("input", { className: "number", value: control.text, label: control.label, oninput });
  field.addEventListener("blur", () => delete field.lastChosen);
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
    delete field.lastChosen;
  };
  return make("button", { key: spokenName, className: "step", label: `${control.label}: ${spokenName}`, onclick }, sign);
}

// Returns a button for each step of a small count, such as Edge and Second edge.
function stepButtons(control, set) {
  const buttons = control.steps.map((step, index) => {
    const lit = control.value > index;
    let valueIfTapped = index + 1;
    if (lit) valueIfTapped = index;
    const onclick = () => set(valueIfTapped);
    return toggle(lit, { tone: control.tone, className: "wide", label: spokenLabel(control, step), onclick }, step);
  });
  return controlRow(control, ...buttons);
}

function onOrOff(control, set) {
  const onclick = () => set(!control.value);
  if (control.one_roll) {
    const properties = { key: control.key, tone: control.tone, className: "chip", title: control.help, onclick };
    return toggle(control.value, properties, control.label);
  }
  const onSwitch = toggle(control.value, { className: "switch", label: control.label, onclick });
  return controlRow(control, nameOf(control), onSwitch);
}

function choiceList(control, set) {
  const list = dropdown(control.options, control.value, set, { label: spokenLabel(control, control.label) });
  return controlRow(control, nameOf(control), list);
}

function notationField(control, set) {
  const oninput = (event) => set(event.target.value);
  const properties = { className: "wide", value: control.value, label: control.label, autocapitalize: "off", oninput };
  return controlRow(control, make("input", properties));
}

function controlRow(control, ...parts) {
  return make("div", { key: control.key, className: "row control", title: control.help }, ...parts);
}

function nameOf(control) {
  return make("span", { className: "name" }, control.label);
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
