// Builds elements. Strings only ever become text nodes, so a name can never become markup.

const HANDLERS = ["onclick", "onchange", "oninput"];

// The same rule as in companion/gui/direction.py.
const MARK = "\u200e";
const LETTER = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const RUN = new RegExp(`${LETTER}+(?:[ \\u200c\\u200d'’"-]+${LETTER}+)*`, "gu");
const OVERRIDES = /[\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

// Returns a text in which a Hebrew or Arabic name cannot turn the digits and arrows after it around.
function leftToRight(text) {
  return text.replace(OVERRIDES, "").replace(RUN, (run) => `${MARK}${run}${MARK}`);
}

export const byId = (id) => document.getElementById(id);

// Returns the names of the classes whose values are true.
export function classes(wanted) {
  return Object.keys(wanted).filter((name) => wanted[name]).join(" ");
}

// Returns a new element. Children that are false or empty are left out.
// `key` tells an element from its neighbours when the page is drawn again. `label` is its name for a screen reader.
export function make(tag, properties, ...children) {
  const { tone, share, key, label, attributes, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  if (tone) element.style.setProperty("--tone", `var(--${tone})`);
  if (share !== undefined) element.style.setProperty("--share", share);
  if (key !== undefined) element.dataset.key = key;
  if (label) element.setAttribute("aria-label", label);
  Object.entries(attributes ?? {}).forEach(([name, value]) => element.setAttribute(name, value));
  for (const child of children.filter(Boolean)) {
    if (typeof child === "string") element.append(leftToRight(child));
    else element.append(child);
  }
  return element;
}

export function toggle(pressed, properties, ...children) {
  return make("button", { ...properties, attributes: { "aria-pressed": pressed } }, ...children);
}

export function dropdown(options, chosen, choose, properties) {
  const items = options.map(([value, text]) => make("option", { defaultSelected: value === chosen }, text));
  const onchange = (event) => {
    const [value] = options[event.target.selectedIndex];
    choose(value);
  };
  return make("select", { ...properties, onchange }, ...items);
}

// Sets the text of an element, and hides it if there is none.
export function say(id, text) {
  const shown = leftToRight(text ?? "");
  if (byId(id).textContent !== shown) byId(id).textContent = shown;
  byId(id).hidden = !text;
}

// Makes the children of `parent` match `wanted`, reusing the elements that it has. That way a field keeps the keyboard,
// a list keeps its place, and a button stays under the finger that is on it.
export function draw(parent, wanted) {
  const unused = [...parent.childNodes];
  const children = [];
  for (const node of wanted.filter(Boolean)) {
    const place = unused.findIndex((old) => old.nodeName === node.nodeName && old.dataset?.key === node.dataset?.key);
    if (place < 0) {
      children.push(node);
    } else {
      const [old] = unused.splice(place, 1);
      children.push(update(old, node));
    }
  }
  unused.forEach((old) => old.remove());
  children.forEach((child, place) => {
    const occupant = parent.childNodes[place] ?? null;
    if (child !== occupant) parent.insertBefore(child, occupant);
  });
}

// Makes an element on the page look like a new one, and returns it.
function update(old, node) {
  if (old.nodeType === Node.TEXT_NODE) return Object.assign(old, { data: node.data });
  const [value, chosen] = [node.value, node.selectedIndex];
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    // The page's policy forbids a style attribute, but not a change to the style itself.
    if (name === "style") old.style.cssText = node.style.cssText;
    else if (!node.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== node.getAttribute(name)) old.setAttribute(name, node.getAttribute(name));
  }
  HANDLERS.forEach((name) => (old[name] = node[name]));
  draw(old, [...node.childNodes]);
  if (old.nodeName === "SELECT") old.selectedIndex = chosen;
  // What is being typed, or was typed wrongly, is the player's to change.
  if (old.nodeName === "INPUT" && old !== document.activeElement && old.validity.valid) old.value = value;
  return old;
}
