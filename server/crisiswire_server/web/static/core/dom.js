// Building elements, and updating the page in place. Strings only ever become text nodes.

const SVG_TAGS = new Set(["svg", "g", "line", "polyline", "circle", "text", "title"]);
const HANDLERS = ["onclick", "onsubmit", "onchange", "onkeydown", "onpointerdown", "onwheel", "ondblclick"];

const present = (child) => child !== false && child !== "" && child != null;

export function h(tag, attributes, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name === "key" || HANDLERS.includes(name)) element[name] = value;
    // The page's policy forbids the attribute.
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(present));
  return element;
}

export const button = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);

/** A button that changes something. The second half of a double click does nothing, wherever it lands. */
export const action = (label, work, attributes) => button(label, (event) => event.detail > 1 || work(), attributes);

/** `onsubmit` gets the form's values, and the form. */
export function form(attributes, onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h("form", { ...attributes, onsubmit: submit }, children);
}

/** Give `parent` these children, keeping the elements it has, and with them focus, selection and typed text. */
export function show(parent, ...children) {
  const focused = document.activeElement;
  const regions = [...parent.querySelectorAll("[tabindex='-1']")].filter((region) => region.contains(focused));
  patchChildren(parent, children.flat(Infinity).filter(present));
  if (!focused?.isConnected) regions.findLast((region) => region.isConnected)?.focus({ preventScroll: true });
}

function patchChildren(parent, drafts) {
  const identity = (node) => `${node.nodeName} ${node.key ?? node.classList?.[0] ?? ""}`;
  const unused = new Map();
  for (const node of parent.childNodes) {
    if (node.id === "notice") continue;
    if (!unused.has(identity(node))) unused.set(identity(node), []);
    unused.get(identity(node)).push(node);
  }
  const nodes = drafts.map((draft) => patch(unused.get(identity(draft))?.shift(), draft));
  for (const node of [...unused.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    // Moving an element takes its focus away, so the others move around it.
    while (next !== node && node.contains(document.activeElement)) {
      const passed = next;
      next = next.nextSibling;
      passed.remove();
    }
    if (next === node) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function patch(node, draft) {
  if (!node) return draft;
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== draft.data) node.data = draft.data;
    return node;
  }
  for (const name of node.getAttributeNames()) {
    if (name !== "style" && !draft.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of draft.attributes) {
    if (node.getAttribute(name) === value) continue;
    if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
  for (const name of HANDLERS) node[name] = draft[name];
  patchChildren(node, [...draft.childNodes]);
  return node;
}
