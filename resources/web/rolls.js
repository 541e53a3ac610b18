// Rolls that have been made: the player's last, and the table's.

import { classes, make, toggle } from "./dom.js";

// Returns the player's last roll, with a button for each thing that can be spent on it. A `brief` card is one line.
// `reroll` and `showExtras` are what those buttons do, and `pickDie` is what a tap on a die that can be picked does.
export function resultCard(entry, brief, reroll, showExtras, pickDie) {
  const headline = headlineRow(entry, brief);
  const pick = entry.reroll?.pick;
  if (entry.reroll && !(brief && entry.reroll.refusal)) {
    const { label, refusal, advice } = entry.reroll;
    const disabled = Boolean(refusal) || pick?.picked.length === 0;
    const properties = { key: "reroll", className: "reroll", label, disabled, onclick: reroll };
    headline.append(make("button", properties, label, advice && make("small", {}, advice)));
  }
  if (entry.extras) {
    const { name, spent } = entry.extras;
    let text = `Spend ${name.toLowerCase()}`;
    if (spent > 0) text = `${name} chosen: ${spent}`;
    headline.append(make("button", { key: "extras", label: name, onclick: showExtras }, text));
  }
  if (pick) return [headline, pickRow(entry, pick, pickDie)];
  if (brief) return [headline];
  const lines = [...entry.results, entry.heading, ...entry.steps, entry.reroll?.refusal].filter(Boolean);
  const details = make("small", {}, lines.join("\n"));
  const dice = make("div", { key: "dice", className: "dice" }, ...entry.dice.map(dieFace), details);
  return [headline, dice];
}

// Returns the dice of a roll whose player picks those to throw again. Each that can be picked is a button.
function pickRow(entry, pick, pickDie) {
  const faces = entry.dice.map((die, place) => {
    if (!die.kept || !pick.pickable.includes(die.id)) return dieFace(die);
    const properties = { key: die.id, label: `Die ${place + 1}: ${die.value}`, onclick: () => pickDie(die.id) };
    return toggle(pick.picked.includes(die.id), properties, dieFace(die));
  });
  const hint = make("small", {}, `Tap up to ${pick.most} dice to throw again. ${entry.summary}`);
  return make("div", { key: "pick", className: "dice pick" }, ...faces, hint);
}

function headlineRow(entry, brief) {
  let label = entry.label;
  if (entry.voided) label = `Voided: ${label}`;
  const outcome = make("strong", { className: "toned", tone: entry.tone }, label);
  const words = make("p", { className: "name" }, brief && "Last roll: ", outcome, " ", make("b", {}, entry.damage));
  return make("div", { className: "row" }, words);
}

// Returns a button for each way to spend something on the player's last roll, such as surges.
export function extrasPanel(entry, act) {
  if (!entry?.extras) return [];
  const options = entry.extras.options.map(({ label, chosen }) => {
    return toggle(chosen, { key: label, className: "item", onclick: () => act({ extra: [entry.id, label] }) }, label);
  });
  return [...options, make("p", {}, "They are spent when the GM applies the roll.")];
}

function dieFace(die) {
  const { special, chosen } = die;
  const className = classes({ die: true, [die.die]: true, dropped: !die.kept, special, chosen });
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
