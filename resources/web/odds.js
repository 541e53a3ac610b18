// The odds of the selected roll.

import { classes, make } from "./dom.js";

const LONGEST_SHORT_LABEL = 7;

// Returns the card's contents: a chart of the odds, or the problem that stands in its place, and the move's text.
export function oddsCard(form) {
  const heading = make("h2", { className: classes({ called: form.call?.chosen }) }, form.heading);
  const notes = form.notes.map((text) => make("p", { key: "note", className: "toned", tone: "bad" }, text));
  const whyUnknown = form.moves.find((move) => move.chosen)?.why_unknown;
  const smallPrint = [
    form.text && make("p", { key: "text", className: "text" }, form.text),
    form.why && make("small", { key: "why" }, form.why),
  ];
  const effect = form.effect && make("p", { key: "effect", className: "text" }, form.effect);
  if (form.problem) return [heading, make("p", { key: "problem" }, form.problem), ...notes, ...smallPrint, effect];

  const whose = form.whose && make("small", { key: "whose" }, form.whose);
  const distinctLines = [...new Set([...form.lines, whyUnknown])].filter(Boolean);
  const lines = distinctLines.map((line) => make("p", { key: "line" }, line));
  return [heading, ...notes, whose, ...chart(form, effect), ...lines, ...smallPrint];
}

// Returns the bars, the figures and the `effect` paragraph in order. Totals have many bars, so their figures go first.
function chart(form, effect) {
  if (!form.outcomes_are_totals) return [...bars(form), effect, figures(form)];
  const headings = [make("small", {}, "exactly"), make("small", {}, "at least")];
  return [figures(form), make("div", { key: "columns", className: "columns" }, ...headings), ...bars(form), effect];
}

// Returns a row for each outcome. The likeliest has a bar of full length.
function bars(form) {
  const largestShare = Math.max(...form.outcomes.map((outcome) => outcome.share));
  const hasLongLabel = form.outcomes.some((outcome) => outcome.label.length > LONGEST_SHORT_LABEL);
  const hasEffects = form.outcomes.some((outcome) => outcome.effect);
  const areTotals = form.outcomes_are_totals;
  const className = classes({ outcome: true, long: hasLongLabel, effects: hasEffects, total: areTotals });
  return form.outcomes.map((outcome) =>
    make(
      "div",
      { key: "outcome", className, tone: outcome.tone, share: outcome.share / largestShare },
      make("span", { className: "label" }, outcome.label),
      make("span", { className: "track" }, outcome.share > 0 && make("i", {})),
      make("span", { className: "figure" }, make("small", {}, outcome.change), make("b", {}, outcome.percent)),
      outcome.at_least && make("span", { key: "least", className: "figure" }, outcome.at_least),
      outcome.effect && make("p", {}, outcome.effect),
    ),
  );
}

function figures(form) {
  if (form.figures.length === 0) return null;
  const spans = form.figures.map(([name, value]) => make("span", {}, make("b", {}, value), ` ${name}`));
  return make("p", { key: "figures", className: "figures" }, ...spans);
}
