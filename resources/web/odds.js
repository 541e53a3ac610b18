// The odds of the selected roll.

import { classes, make } from "./dom.js";

const LONGEST_SHORT_LABEL = 7;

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
  const lines = [...new Set([...form.lines, whyUnknown])].map((line) => line && make("p", { key: "line" }, line));
  let chart = [...bars(form), effect, figures(form)];
  if (form.outcomes_are_totals) {
    const headings = [make("small", {}, "exactly"), make("small", {}, "at least")];
    chart = [figures(form), make("div", { key: "columns", className: "columns" }, ...headings), ...bars(form), effect];
  }
  return [heading, ...notes, whose, ...chart, ...lines, ...smallPrint];
}

function bars(form) {
  const largestShare = Math.max(...form.outcomes.map((outcome) => outcome.share));
  const hasLongLabel = form.outcomes.some((outcome) => outcome.label.length > LONGEST_SHORT_LABEL);
  const hasEffects = form.outcomes.some((outcome) => outcome.effect);
  const className = classes({ outcome: true, long: hasLongLabel, effects: hasEffects, total: form.outcomes_are_totals });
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
