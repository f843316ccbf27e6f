// The sliders of growth and melt, and the button that plays them.

const PLAYING_SECONDS = 6;

class Timeline {
  // frost.html#growth=0.5&melt=0.2 opens at that moment. Otherwise frost grows until a slider is touched.
  constructor(form, onChange) {
    const { growth, melt, play } = form.elements;
    Object.assign(this, { growth, melt, button: play });
    const asked = new URLSearchParams(location.hash.slice(1));
    const isAsked = asked.has("growth") || asked.has("melt");
    growth.value = asked.get("growth") ?? (isAsked ? 1 : 0);
    melt.value = asked.get("melt") ?? 0;
    this.play(isAsked ? null : growth);
    form.addEventListener("input", () => {
      this.play(null);
      onChange();
    });
    play.addEventListener("click", () => {
      this.toggle();
      onChange();
    });
  }

  // Moves this slider to its end. Null pauses.
  play(slider) {
    this.playing = slider;
    this.lastSeconds = null;
    this.button.textContent = slider ? "Pause" : "Play";
  }

  // Frost grows; once grown, it melts; and once melted, it starts again.
  toggle() {
    if (this.playing) return this.play(null);
    if (this.melt.valueAsNumber === 1) this.growth.value = this.melt.value = 0;
    this.play(this.growth.valueAsNumber < 1 ? this.growth : this.melt);
  }

  advanceTo(seconds) {
    if (!this.playing) return;
    this.playing.valueAsNumber += (seconds - (this.lastSeconds ?? seconds)) / PLAYING_SECONDS;
    this.lastSeconds = seconds;
    if (this.playing.valueAsNumber === 1) this.play(null);
  }
}
