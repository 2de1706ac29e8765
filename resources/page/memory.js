// What a student has done is kept in the browser, and where they are is kept in the address.

// A browser may refuse storage, as it does in a sandboxed frame. Progress then lasts until the page is closed.
const memory = {
  kept: new Map(),

  get(key) {
    try {
      return JSON.parse(localStorage.getItem(`regviz-${key}`)) ?? this.kept.get(key) ?? {};
    } catch {
      return this.kept.get(key) ?? {};
    }
  },

  update(key, changes) {
    this.kept.set(key, { ...this.get(key), ...changes });
    try {
      localStorage.setItem(`regviz-${key}`, JSON.stringify(this.kept.get(key)));
    } catch {}
  },
};

// An address such as #3.2/12/1 names a step, and then the stop of each control.
const address = {
  read() {
    const [name, ...stops] = location.hash.slice(1).split("/");
    return { name, stops: stops.map(Number).filter(Number.isInteger) };
  },

  // A page that is embedded with srcdoc has no address of its own.
  write(name, stops, isNewEntry) {
    const url = new URL(location.href);
    if (url.protocol === "about:") return;
    url.hash = [name, ...stops].join("/");
    try {
      history[isNewEntry ? "pushState" : "replaceState"](null, "", url);
    } catch {} // a sandbox may forbid it
  },
};
