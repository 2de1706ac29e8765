"use strict";
// Shows frames that regviz has solved and painted. Nothing is computed here.

const LEAST_SCALE = 0.6; // below this a layout's type is too small to read
const FRAME_MS = 70, SLOW_SWEEP_MS = 2500, PAUSE_MS = 600;

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const workbench = document.createElementNS("http://www.w3.org/2000/svg", "svg");

// Marks that are there already stay, so that the browser lays out and paints only what moved.
// A plot's marks come between the opening and the closing tag of an <svg> that clips them.
function draw(parent, pieces) {
  const spare = new Map(), wanted = [];
  for (const node of parent.children) spare.set(node.piece, [...(spare.get(node.piece) ?? []), node]);
  for (const piece of pieces) {
    if (piece === "</svg>") break;
    const node = spare.get(piece)?.shift() ?? made(piece);
    if (piece.startsWith("<svg")) draw(node, pieces);
    wanted.push(node);
  }
  for (const node of [...spare.values()].flat()) node.remove();
  let following = parent.firstChild;
  for (const node of wanted) {
    if (node === following) following = node.nextSibling;
    else parent.insertBefore(node, following);
  }
}

function made(piece) {
  workbench.innerHTML = piece;
  return Object.assign(workbench.firstChild, { piece });
}

class Player {
  constructor(section, film) {
    this.section = section;
    this.film = film;
    this.figure = this.find("figure");
    this.figure.innerHTML = '<svg role="img"></svg>';
    this.svg = this.figure.firstChild;
    this.slider = this.find("input");
    this.button = this.find(".play");
    this.timer = null;
    this.slider?.addEventListener("input", () => { this.stop(); this.show(this.slider.valueAsNumber); });
    this.slider?.addEventListener("change", () => this.judge());
    this.button?.addEventListener("click", () => this.toggle());
    this.find(".solve")?.addEventListener("click", () => { this.load("solved"); this.judge(); });
    this.find(".give-up")?.addEventListener("click", () => this.reveal(".given"));
    for (const choice of section.querySelectorAll(".choice")) choice.addEventListener("click", () => this.guess(choice));
    this.load("opening");
  }

  find(selector) {
    return this.section.querySelector(selector);
  }

  load(name) {
    this.stop();
    this.reel = this.film.reels[name];
    this.svg.setAttribute("aria-label", this.reel.about);
    if (this.slider) {
      this.slider.max = this.reel.frames.length - 1;
      this.find(".controls").hidden = this.reel.frames.length < 2;
    }
    this.show(this.reel.start);
  }

  show(index) {
    const { pieces, pictures } = this.film, { frames, sizes } = this.reel;
    this.index = Math.max(0, Math.min(index, frames.length - 1));
    const frame = frames[this.index];
    const layout = this.figure.clientWidth < LEAST_SCALE * sizes[0][0] ? sizes.length - 1 : 0;
    const [width, height] = sizes[layout];
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.classList.toggle("narrow", layout > 0);
    this.svg.style.setProperty("--least-height", `${sizes.length > 1 ? LEAST_SCALE * height : 0}px`);
    draw(this.svg, pictures[frame.pictures[layout]].map((piece) => pieces[piece]).values());
    for (const slot of this.section.querySelectorAll("[data-slot]")) {
      slot.innerHTML = pieces[frame.words[slot.dataset.slot]];
    }
    if (this.slider) {
      this.slider.value = this.index;
      this.slider.setAttribute("aria-valuetext", this.find("output").textContent || this.index);
    }
  }

  toggle() {
    if (this.timer !== null) return this.stop();
    const last = this.reel.frames.length - 1, pace = Math.max(FRAME_MS, SLOW_SWEEP_MS / last);
    let way = 1;
    const advance = () => {
      if (this.index + way < 0 || this.index + way > last) way = -way;
      this.show(this.index + way);
      this.timer = setTimeout(advance, this.index % last ? pace : Math.max(pace, PAUSE_MS));
    };
    if (last < 1) return;
    this.button.textContent = this.button.dataset.stop;
    advance();
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
    if (this.button) this.button.textContent = this.button.dataset.play;
  }

  // Only a slider at rest counts, so that sweeping past the answer earns nothing.
  judge() {
    const done = this.reel.frames[this.index].words.done;
    if (done !== undefined) this.find(".done").innerHTML = this.film.pieces[done];
  }

  guess(choice) {
    if ("right" in choice.dataset) return this.reveal(".earned");
    choice.classList.add("missed");
    choice.firstChild.textContent = "×";
    this.find(".retry").hidden = false;
  }

  reveal(explanation) {
    for (const choice of this.section.querySelectorAll(".choice")) {
      choice.hidden = !("right" in choice.dataset);
      choice.disabled = true;
    }
    this.find("[data-right]").firstChild.textContent = "✓";
    this.find(".retry").hidden = true;
    this.find(explanation).hidden = false;
    this.find(explanation).focus();
    this.load("answered");
  }
}

const sections = [...document.querySelectorAll("section")];
const blanks = [];
const [steps, back, next] = ["steps", "back", "next"].map((id) => document.getElementById(id));
let place = -1, player = null;

// A step starts afresh each time that it is opened, as in the window.
async function turnTo(index) {
  if (!sections[index] || index === place) return;
  place = index;
  const section = sections[index], film = await unpack(section.dataset.film);
  if (place !== index) return;
  player?.stop();
  for (const each of sections) each.hidden = each !== section;
  section.innerHTML = blanks[index] ??= section.innerHTML;
  document.body.classList.add("live");
  player = new Player(section, film);
  if (steps) {
    steps.selectedIndex = index;
    back.disabled = index === 0;
    next.disabled = index === sections.length - 1;
    location.replace(`#${section.dataset.name}`);
    scrollTo(0, 0);
  }
}

function followAddress() {
  turnTo(Math.max(sections.findIndex((section) => `#${section.dataset.name}` === location.hash), 0));
}

document.addEventListener("keydown", (event) => {
  if (!player || event.altKey || event.ctrlKey || event.metaKey || event.target === steps) return;
  const page = { PageUp: -1, PageDown: 1 }[event.key], way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (page && steps) {
    turnTo(place + page);
  } else if (way && player.slider && event.target !== player.slider) {
    player.stop();
    player.show(player.index + way);
    player.judge();
  } else if (event.key === " " && player.slider && [player.slider, document.body].includes(event.target)) {
    player.toggle();
  } else {
    return;
  }
  event.preventDefault();
});
steps?.addEventListener("change", () => turnTo(steps.selectedIndex));
back?.addEventListener("click", () => turnTo(place - 1));
next?.addEventListener("click", () => turnTo(place + 1));
if (steps) addEventListener("hashchange", followAddress);
addEventListener("resize", () => player?.show(player.index));
followAddress();
