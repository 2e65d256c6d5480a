// Numbers of more than one digit, typed a key at a time.

const PAUSE_MS = 1500;

export class Typing {
  /** The digits so far, while another could follow. */
  digits = "";
  #timer;

  /** `onNumber` gets each whole number as text. `act` runs what a pause sets off. */
  constructor(onNumber, act) {
    Object.assign(this, { onNumber, act });
  }

  /** Takes a key that belongs to a number from 1 to `most`, and says whether it did. */
  take(key, most) {
    if (most > 9 && /^\d$/.test(key)) this.#add(key, most);
    else if (this.digits && key === "enter") this.finish();
    else if (this.digits && ["escape", "delete"].includes(key)) this.cancel();
    else return false;
    return true;
  }

  finish() {
    const { digits } = this;
    this.cancel();
    if (digits) this.onNumber(digits);
  }

  cancel() {
    clearTimeout(this.#timer);
    this.digits = "";
  }

  #add(digit, most) {
    clearTimeout(this.#timer);
    this.digits += digit;
    if (this.digits === "0" || this.digits * 10 > most) this.finish();
    else this.#timer = setTimeout(() => this.act(() => this.finish()), PAUSE_MS);
  }
}
