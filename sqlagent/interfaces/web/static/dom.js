// Builds elements. A string child becomes a text node, so nothing that anyone wrote can become markup.
import { icon } from "./icons.js";

const present = (children) => children.flat(Infinity).filter((child) => child instanceof Node || (child && typeof child === "string"));

/** `h("p.muted", {title: "x", onclick}, "text", child)`. The attributes may be left out; false children are. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export function button(label, onclick, { look = "plain", symbol } = {}) {
  return h(`button.button.${look}`, { type: "button", onclick }, symbol && icon(symbol), h("span", label));
}

export function iconButton(label, symbol, onclick) {
  return h("button.button.quiet.square", { type: "button", "aria-label": label, title: label, onclick }, icon(symbol));
}

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${selector}`, { onsubmit }, children);
}

export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
