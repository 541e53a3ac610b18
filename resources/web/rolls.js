// Rolls that have been made: the player's last, and the table's.

import { classes, make } from "./dom.js";

// Returns the player's last roll. A `brief` card is one line. It has a re-roll button only if `reroll` is given.
export function resultCard(entry, brief, reroll) {
  const headline = headlineRow(entry, brief, reroll);
  if (brief) return [headline];
  const arithmetic = [...entry.steps, entry.reroll?.refusal].filter(Boolean).join("\n");
  return [
    make("h2", {}, entry.heading),
    headline,
    ...entry.results.map((line) => make("p", {}, line)),
    make("div", { key: "dice", className: "dice" }, ...entry.dice.map(dieFace), make("small", {}, arithmetic)),
  ];
}

function headlineRow(entry, brief, reroll) {
  let label = entry.label;
  if (entry.voided) label = `Voided: ${label}`;
  const outcome = make("strong", { className: "toned", tone: entry.tone }, label);
  const words = make("p", { className: "name" }, brief && "Last roll: ", outcome, " ", make("b", {}, entry.damage));
  const row = make("div", { className: "row" }, words);
  if (entry.reroll && reroll) {
    row.append(make("button", { disabled: Boolean(entry.reroll.refusal), onclick: reroll }, entry.reroll.label));
  }
  return row;
}

function dieFace(die) {
  const className = classes({ die: true, [die.die]: true, dropped: !die.kept, special: die.special });
  const face = make("span", { className }, `${die.value}`);
  if (die.tone) face.style.cssText = `background: var(--${die.tone}); color: var(--on_tone)`;
  return face;
}

export function logRow(entry) {
  let tone = entry.tone;
  if (entry.voided) tone = "muted";
  return make(
    "li",
    { key: entry.id, tone, className: classes({ voided: entry.voided }) },
    make("b", {}, entry.title),
    make("b", { className: "toned" }, entry.label),
    make("small", {}, [entry.summary, entry.damage, ...entry.results].filter(Boolean).join("; ")),
    make("small", {}, entry.time),
  );
}
