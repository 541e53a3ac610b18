// Builds elements. Strings only ever become text nodes, so a name can never become markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const { tone, share, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  if (tone) element.style.setProperty("--tone", `var(--${tone})`);
  if (share !== undefined) element.style.setProperty("--share", share);
  element.append(...children.filter(Boolean));
  return element;
}

export function toggle(text, pressed, onclick, properties = {}) {
  const button = make("button", { onclick, ...properties }, text);
  button.setAttribute("aria-pressed", pressed);
  return button;
}

export function say(id, text) {
  byId(id).textContent = text ?? "";
  byId(id).hidden = !text;
}
