// Shows one section at a time, as the list, the keys and the address ask. A sweep has one section and no list.

const main = document.querySelector("main"), nav = document.querySelector("nav");
const [list, back, next, announcer] = ["steps", "back", "next", "announcer"].map((id) => document.getElementById(id));
const options = [...(list?.options ?? [])], titles = options.map((option) => option.text);
const names = list ? options.map((option) => option.value) : ["frame"];
const players = [];
let current = -1, player = null, turns = 0;

// The browser may still be reading the file.
function sectionAt(index) {
  const sections = main.getElementsByTagName("section");
  return new Promise((resolve) => {
    const check = () => (sections[index + 1] || document.readyState !== "loading") && resolve(sections[index]);
    if (document.readyState === "loading") {
      new MutationObserver(check).observe(main, { childList: true });
      document.addEventListener("readystatechange", check);
    }
    check();
  });
}

function tickList() {
  options.forEach((option, index) => {
    const { done, answer } = memory.get(option.dataset.key);
    const text = (done || answer ? "✓ " : "") + titles[index];
    if (option.text !== text) option.text = text;
  });
}

function keepPlace() {
  if (!player) return;
  address.write(names[current], player.stops, false);
  if (nav) memory.update(nav.dataset.key, { name: names[current] });
  tickList();
}

async function turnTo(index, { stops = [], isNewEntry = true } = {}) {
  if (!(index in names)) return;
  const turn = ++turns, isAnother = current >= 0 && index !== current;
  player?.stop();
  [current, player] = [index, null];
  if (isNewEntry) address.write(names[index], [], true);
  const section = await sectionAt(index);
  const film = players[index]?.film ?? (await unpack(section.dataset));
  if (turn !== turns) return;
  main.querySelector(".shown")?.classList.remove("shown");
  section.classList.add("shown");
  player = players[index] ??= new Player(section, film, keepPlace);
  player.setStops(stops);
  if (list) {
    list.selectedIndex = index;
    back.disabled = index === 0;
    next.disabled = index === names.length - 1;
    if (isAnother) announcer.textContent = titles[index];
  }
  player.arrange();
  keepPlace();
}

// In a course, #3 is the first step of lesson 3. With no address, the student is where they left off.
function followAddress() {
  const { name, stops } = address.read();
  const wanted = name || (nav && memory.get(nav.dataset.key).name);
  const index = names.findIndex((each) => each === wanted || each === `${wanted}.1`);
  turnTo(Math.max(index, 0), { stops: index < 0 ? [] : stops, isNewEntry: false });
}

function pressKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const page = { PageUp: -1, PageDown: 1 }[event.key], way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isOnSlider = event.target.matches("[type=range]");
  if (player && (way || isOnSlider) && !page) player.isKeyHeld = true;
  if (page && list) {
    turnTo(current + page);
  } else if (way && player?.controls.length && !isOnSlider && !event.target.matches("select")) {
    player.move(0, player.place[0] + way);
  } else if (event.key === " " && player?.button && (isOnSlider || event.target === document.body)) {
    player.isKeyHeld = false;
    player.toggle();
  } else {
    return;
  }
  event.preventDefault();
}

function releaseKey() {
  if (!player?.isKeyHeld) return;
  player.isKeyHeld = false;
  if (player.timer === null) player.rest();
}

if ("DecompressionStream" in window) { // otherwise the page stays as it is without scripts
  document.body.classList.add("live");
  addEventListener("keydown", pressKey);
  addEventListener("keyup", releaseKey);
  addEventListener("blur", releaseKey);
  addEventListener("hashchange", followAddress);
  addEventListener("resize", () => player?.arrange());
  document.fonts.addEventListener("loadingdone", () => player?.arrange());
  list?.addEventListener("change", () => turnTo(list.selectedIndex));
  back?.addEventListener("click", () => turnTo(current - 1));
  next?.addEventListener("click", () => turnTo(current + 1));
  followAddress();
}
