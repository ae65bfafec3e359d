// Making elements and moving them. Text only ever goes in as a text node, so names stay text.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

export function byId(id) {
  return document.getElementById(id);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    element.append(child);
  }
  return element;
}

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

export function between(from, to, fraction) {
  return from + (to - from) * fraction;
}

export function ease(fraction) {
  return fraction * fraction * (3 - 2 * fraction);
}

export function shorten(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

export function numeral(number) {
  return number.toLocaleString("en");
}

export function plural(number, noun) {
  return number === 1 ? noun : `${noun}s`;
}

/** The class that gives an element one of the style's twelve hues. */
export function hue(number) {
  return `hue-${number % 12}`;
}

/** Runs one animation at a time. */
export class Motion {
  #frame = 0;

  /** Calls `draw` with fractions from 0 to 1, or at once with 1 if there is no time to move. */
  run(milliseconds, draw) {
    cancelAnimationFrame(this.#frame);
    if (milliseconds === 0 || prefersStill.matches) {
      draw(1);
      return;
    }
    const start = performance.now();
    const tick = () => {
      const fraction = Math.min((performance.now() - start) / milliseconds, 1);
      draw(fraction);
      if (fraction < 1) {
        this.#frame = requestAnimationFrame(tick);
      }
    };
    tick();
  }
}
