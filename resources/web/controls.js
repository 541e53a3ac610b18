// One widget for each kind of control. Each shows what the laptop sent, and reports a change.

import { dropdown, make, toggle } from "./dom.js";

const line = (control, ...parts) => make("div", { key: control.key, className: "row control", title: control.help }, ...parts);
const name = (control) => make("span", { className: "name" }, control.label);
const spoken = (control, text) => (control.owner ? `${control.owner}: ${text}` : text);

const widgets = {
  number(control, set) {
    // Counted from the field, not from the last answer, so that quick taps all count.
    const step = (sign, by, words) => {
      const onclick = (event) => {
        const box = event.target.parentElement.querySelector("input");
        const from = box.validity.valid ? whole(box.value) : control.value;
        box.value = Math.min(control.high, Math.max(control.low, from + by));
        box.dispatchEvent(new Event("input", { bubbles: true }));
        delete box.lastChosen;
      };
      return make("button", { key: words, className: "step", label: `${control.label}: ${words}`, onclick }, sign);
    };
    const oninput = ({ target }) => {
      const value = whole(target.value);
      const fits = value >= control.low && value <= control.high;
      target.setCustomValidity(fits ? "" : `${control.label} must be a whole number from ${control.low} to ${control.high}.`);
      // On the way to 12 the field held 1, which nobody chose.
      target.lastChosen ??= control.value;
      set(fits ? value : target.lastChosen);
    };
    const box = make("input", { className: "number", value: control.text, label: control.label, oninput });
    box.addEventListener("blur", () => delete box.lastChosen);
    return line(control, name(control), step("−", -1, "less"), box, step("+", 1, "more"));
  },

  counter: (control, set) =>
    line(
      control,
      ...control.steps.map((step, index) => {
        const lit = control.value > index;
        const onclick = () => set(lit ? index : index + 1);
        return toggle(lit, { tone: control.tone, className: "wide", label: spoken(control, step), onclick }, step);
      }),
    ),

  toggle(control, set) {
    const onclick = () => set(!control.value);
    if (!control.one_roll) return line(control, name(control), toggle(control.value, { className: "switch", label: control.label, onclick }));
    return toggle(control.value, { key: control.key, tone: control.tone, className: "chip", title: control.help, onclick }, control.label);
  },

  choice: (control, set) => line(control, name(control), dropdown(control.options, control.value, set, { label: spoken(control, control.label) })),

  notation(control, set) {
    const oninput = ({ target }) => set(target.value);
    return line(control, make("input", { className: "wide", value: control.value, label: control.label, autocapitalize: "off", oninput }));
  },
};

function whole(text) {
  return /^\s*[-+−]?\d+\s*$/.test(text) ? Number(text.replace("−", "-")) : NaN;
}

export const controlWidgets = (controls, change) => controls.map((each) => widgets[each.kind](each, (value) => change(each.key, value)));
