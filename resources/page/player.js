// A player shows the frames of one section, which regviz has solved and painted. Nothing is computed here.

const FRAME_MS = 70, SLOW_SWEEP_MS = 2500, PAUSE_MS = 600;

async function unpack({ film, plainFilm }) {
  if (plainFilm) return JSON.parse(atob(plainFilm));
  const bytes = Uint8Array.from(atob(film), (letter) => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

class Player {
  // `changed` hears whenever the controls come to rest, or the student makes progress.
  constructor(section, film, changed) {
    Object.assign(this, { section, film, changed, timer: null, isKeyHeld: false });
    const rest = () => this.rest();
    this.stage = new Stage(section, () => this.arrange());
    this.stage.onDrag(() => this.row, (stop) => this.move(0, stop), rest);
    this.controls = [...section.querySelectorAll(".control")].map(
      (element, index) => new Control(element, (stop) => this.move(index, stop), rest));
    this.cards = new Cards(section, (name) => this.go(name), changed);
    this.readouts = section.querySelector(".readouts");
    this.button = section.querySelector(".play");
    this.button?.addEventListener("click", () => this.toggle());
    section.querySelector(".validate")?.addEventListener("click", () => {
      this.move(0, this.reel.validated[this.place[1]]);
      this.rest();
    });
    this.load(this.cards.isAnswered ? "answered" : "opening");
  }

  get row() {
    return this.reel.rows[this.place[1]];
  }

  get frame() {
    return this.row[this.place[0]];
  }

  // These are the stops for the address, which needs none while the controls are where they began.
  get stops() {
    return String(this.place) === String(this.home) ? [] : this.place.slice(0, this.controls.length);
  }

  load(name) {
    const { reel, place } = this.film.scenes[name];
    this.reel = this.film.reels[reel];
    this.place = [...place];
    if (name !== "solved") this.home = place;
  }

  // Goes to a named frame.
  go(name) {
    const before = this.reel;
    this.stop();
    this.load(name);
    if (this.reel === before) this.show();
    else this.arrange();
    this.rest();
  }

  setStops(stops) {
    const counts = [this.row.length, this.reel.rows.length];
    stops.slice(0, 2).forEach((stop, index) => (this.place[index] = Math.max(0, Math.min(stop, counts[index] - 1))));
  }

  move(control, stop) {
    this.stop();
    this.setStops(this.place.map((own, index) => (index === control ? stop : own)));
    this.show();
  }

  rest() {
    if (this.isKeyHeld) return;
    this.cards.showTask(this.film.pieces[this.frame.words.success], true);
    this.changed();
  }

  // The words come first, since they decide how much room the pictures have.
  arrange() {
    this.readouts.style.minHeight = "";
    this.showWords();
    this.stage.arrange(this.reel.layouts);
    this.stage.markGrips(this.row);
    this.stage.show(this.frame, this.film.pieces);
  }

  show() {
    this.readouts.style.minHeight = `${this.readouts.offsetHeight}px`; // or the picture would bob as they wrap
    this.showWords();
    this.stage.show(this.frame, this.film.pieces);
  }

  showWords() {
    const { pieces } = this.film, { words } = this.frame;
    for (const slot of this.section.querySelectorAll("[data-slot]")) slot.innerHTML = pieces[words[slot.dataset.slot]];
    const lines = [this.row, this.reel.rows.map((row) => row[this.place[0]])];
    this.controls.forEach((control, index) => {
      control.show(lines[index].map((frame) => frame.readings[index]), this.place[index]);
    });
    if (this.button) this.button.hidden = this.row.length < 2;
    this.section.querySelector(".controls").hidden = this.controls.every((control) => control.element.hidden);
    this.cards.showTask(pieces[words.success], false);
  }

  // Time runs forwards once, and from its end starts again. Anything else runs back and forth.
  toggle() {
    if (this.timer !== null) {
      this.stop();
      return this.rest();
    }
    const last = this.row.length - 1, pace = Math.max(FRAME_MS, SLOW_SWEEP_MS / last);
    const isTime = "forwards" in this.button.dataset;
    let way = 1;
    const advance = () => {
      if (this.place[0] + way < 0 || this.place[0] + way > last) way = -way;
      this.place[0] += way;
      this.show();
      this.timer = setTimeout(advance, this.place[0] % last ? pace : Math.max(pace, PAUSE_MS));
      if (isTime && this.place[0] === last) this.toggle();
    };
    if (last < 1) return;
    if (isTime && this.place[0] === last) this.place[0] = -1;
    this.button.textContent = this.button.dataset.stop;
    advance();
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
    if (this.button) this.button.textContent = this.button.dataset.play;
  }
}
