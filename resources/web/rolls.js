// Rolls that have been made: the player's last, and the table's.

import { make } from "./dom.js";

// Once the player has gone on to the next roll, it is `brief`: one line, and has a button only if given `reroll`.
export function resultCard(entry, brief, reroll) {
  const offer = entry.reroll;
  const again = offer && reroll && make("button", { disabled: !!offer.refusal, onclick: reroll }, offer.label);
  const label = make("strong", { className: "toned", tone: entry.tone }, entry.voided ? `Voided: ${entry.label}` : entry.label);
  const headline = make("div", { className: "row" }, make("p", { className: "name" }, brief && "Last roll: ", label, " ", make("b", {}, entry.damage)), again);
  if (brief) return [headline];
  const dice = entry.dice.map((die) => {
    const face = make("span", { className: `die ${die.die}${die.kept ? "" : " dropped"}${die.special ? " special" : ""}` }, `${die.value}`);
    if (die.tone) face.style.cssText = `background: var(--${die.tone}); color: var(--on_tone)`;
    return face;
  });
  const small = [...entry.steps, offer?.refusal].filter(Boolean).join("\n");
  return [
    make("h2", {}, entry.heading),
    headline,
    ...entry.results.map((line) => make("p", {}, line)),
    make("div", { key: "dice", className: "dice" }, ...dice, make("small", {}, small)),
  ];
}

export const logRows = (entries) =>
  entries.map((entry) =>
    make(
      "li",
      { key: entry.id, tone: entry.voided ? "muted" : entry.tone, className: entry.voided ? "voided" : "" },
      make("b", {}, entry.title),
      make("b", { className: "toned" }, entry.label),
      make("small", {}, [entry.summary, entry.damage, ...entry.results].filter(Boolean).join("; ")),
      make("small", {}, entry.time),
    ),
  );
