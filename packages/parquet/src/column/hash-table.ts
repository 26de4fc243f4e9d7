/** Indexes then take 14 bits. */
const MOST_ENTRIES = 16_384;
/** A column with this many distinct values, hardly any of which came twice, will not fit. */
const TRIAL_ENTRIES = 4096;
const TRIAL_VALUES = 4300;
/** Values whose hashes crowd together end the dictionary, so that no data makes a look-up slow. */
const MOST_PROBES = 64;
const FIRST_ENTRIES = 64;
const SLOTS_AN_ENTRY = 4;

/** The slots of a dictionary, with linear probing. It decides when a dictionary ends. Its users do their own look-ups. */
export class HashTable {
  size = 0;
  /** An entry's index plus one, or 0. */
  slots = new Uint16Array(FIRST_ENTRIES * SLOTS_AN_ENTRY);
  /** A hash's high bits choose its slot. */
  shift = Math.clz32(this.slots.length) + 1;
  hashes: Int32Array = new Int32Array(FIRST_ENTRIES);

  /** Adds an entry for a value that `seen` others came before, or gives false. May replace the arrays. */
  add(hash: number, seen: number): boolean {
    const { size } = this;
    if (size === MOST_ENTRIES || (size === TRIAL_ENTRIES && seen < TRIAL_VALUES)) return false;
    if (size === this.hashes.length) this.grow();
    this.hashes[size] = hash;
    return this.place(this.size++) <= MOST_PROBES;
  }

  private grow(): void {
    this.hashes = enlarge(this.hashes, this.size * 4);
    this.slots = new Uint16Array(this.slots.length * 4);
    this.shift -= 2;
    for (let entry = 0; entry < this.size; entry++) this.place(entry);
  }

  /** Gives the number of slots that it passed over. */
  private place(entry: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    const home = this.hashes[entry]! >>> this.shift;
    let probes = 0;
    while (slots[(home + probes) & mask] !== 0) probes++;
    slots[(home + probes) & mask] = entry + 1;
    return probes;
  }
}

export function enlarge(array: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(length);
  larger.set(array);
  return larger;
}
