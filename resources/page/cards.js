// A step's task and its question. `go` takes the player to a named frame, and `changed` hears of any progress.

class Cards {
  constructor(section, go, changed) {
    this.section = section;
    this.changed = changed;
    this.key = section.dataset.key;
    this.progress = this.key ? memory.get(this.key) : {};
    this.choices = [...section.querySelectorAll(".choice")];
    const reveal = (answer) => {
      this.note({ answer });
      go("answered");
      this.find(`.${answer}`).focus();
    };
    this.find(".solve")?.addEventListener("click", () => go("solved"));
    this.find(".give-up")?.addEventListener("click", () => reveal("given"));
    this.choices.forEach((choice, index) => choice.addEventListener("click", () => {
      if ("right" in choice.dataset) return reveal("earned");
      this.note({ misses: { ...this.progress.misses, [index]: true } });
      this.find(".retry").scrollIntoView({ block: "nearest" });
    }));
    this.showQuestion();
  }

  find(selector) {
    return this.section.querySelector(selector);
  }

  get isAnswered() {
    return this.choices.length > 0 && Boolean(this.progress.answer);
  }

  note(changes) {
    Object.assign(this.progress, changes);
    memory.update(this.key, changes);
    this.showQuestion();
    this.changed();
  }

  // All the choices stay, since an explanation may refer to them.
  showQuestion() {
    if (!this.choices.length) return;
    const { answer, misses } = this.progress;
    this.choices.forEach((choice, index) => {
      const isMissed = Boolean(misses?.[index]), isRight = this.isAnswered && "right" in choice.dataset;
      choice.classList.toggle("missed", isMissed);
      choice.classList.toggle("right", isRight);
      choice.disabled = this.isAnswered;
      if (isMissed || isRight) choice.firstChild.textContent = isRight ? "✓" : "×";
    });
    this.find(".retry").hidden = this.isAnswered || !misses;
    for (const kind of ["earned", "given"]) this.find(`.${kind}`).hidden = answer !== kind;
  }

  // A task stays done, but its words of success describe a frame, so they show only while they are true.
  // Only controls at rest count, so that sweeping past the answer earns nothing.
  showTask(success, isAtRest) {
    const done = this.find(".done");
    if (!done) return;
    if (isAtRest && success !== undefined && !this.progress.done) this.note({ done: true });
    if (!this.progress.done || (success ?? null) === this.said) return;
    this.said = success ?? null;
    if (success === undefined) done.textContent = done.dataset.done;
    else done.innerHTML = success;
  }
}
