// A control chooses one of its stops. It calls `move` with each, and `rest` once the hand has let go.

class Control {
  constructor(element, move, rest) {
    this.element = element;
    this.slider = element.querySelector("[type=range]");
    this.list = element.querySelector("select");
    this.tick = element.querySelector("[type=checkbox]");
    this.output = element.querySelector("output");
    const choose = (stop) => {
      move(stop);
      rest();
    };
    this.slider?.addEventListener("input", () => move(this.slider.valueAsNumber));
    this.slider?.addEventListener("change", rest);
    this.list?.addEventListener("change", () => choose(this.list.selectedIndex));
    this.tick?.addEventListener("change", () => choose(Number(this.tick.checked)));
    element.querySelector("button")?.addEventListener("click", () => choose((this.stop + 1) % this.readings.length));
  }

  show(readings, stop) {
    const isNew = String(readings) !== String(this.readings);
    Object.assign(this, { readings, stop });
    this.element.hidden = readings.length < 2;
    if (this.output) this.output.textContent = readings[stop];
    if (this.tick) this.tick.checked = stop === 1;
    if (this.list) {
      if (isNew) this.list.replaceChildren(...readings.map((reading) => new Option(reading)));
      this.list.selectedIndex = stop;
    }
    if (this.slider) {
      this.slider.max = readings.length - 1;
      this.slider.value = stop;
      this.slider.setAttribute("aria-valuetext", readings[stop] || stop);
      this.element.querySelector(".low").textContent = readings[0];
      this.element.querySelector(".high").textContent = readings.at(-1);
    }
  }
}
