// Enough of Thrift's compact protocol to change a few fields of a Parquet footer and keep the rest as they are.

export const I64 = 6;
export const LIST = 9;
export const STRUCT = 12;
const BOOLEAN_FALSE = 2;
const BYTE = 3;
const DOUBLE = 7;
const BINARY = 8;
const LONG_LIST = 15;

/** Fields by id, each with its value still encoded. */
export type Struct = Map<number, { type: number; value: Uint8Array }>;

class Reader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  struct(): Struct {
    const fields: Struct = new Map();
    for (let id = 0, header = this.byte(); header !== 0; header = this.byte()) {
      const type = header & 0x0f;
      id = header >> 4 ? id + (header >> 4) : this.integer();
      // A boolean field's value is its type.
      fields.set(id, { type, value: type <= BOOLEAN_FALSE ? new Uint8Array() : this.value(type) });
    }
    return fields;
  }

  list(): Uint8Array[] {
    const header = this.byte();
    const length = header >> 4 === LONG_LIST ? this.varint() : header >> 4;
    return Array.from({ length }, () => this.value(header & 0x0f));
  }

  integer(): number {
    const zigzag = this.varint();
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }

  private value(type: number): Uint8Array {
    const start = this.at;
    if (type <= BYTE) this.skip(1);
    else if (type <= I64) this.varint();
    else if (type === DOUBLE) this.skip(8);
    else if (type === BINARY) this.skip(this.varint());
    else if (type === LIST) this.list();
    else if (type === STRUCT) this.struct();
    else throw new RangeError(`Thrift type ${type} is not one that Parquet uses`);
    return this.bytes.subarray(start, this.at);
  }

  private varint(): number {
    for (let value = 0, place = 1; ; place *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * place;
      if (byte < 0x80) return value;
    }
  }

  private byte(): number {
    this.skip(1);
    return this.bytes[this.at - 1]!;
  }

  private skip(count: number): void {
    this.at += count;
    if (this.at > this.bytes.length) throw new RangeError('the footer ends early');
  }
}

export const decodeStruct = (bytes: Uint8Array): Struct => new Reader(bytes).struct();
export const decodeList = (bytes: Uint8Array): Uint8Array[] => new Reader(bytes).list();
export const decodeInteger = (bytes: Uint8Array): number => new Reader(bytes).integer();

export function encodeStruct(fields: Struct): Uint8Array {
  const pieces: Uint8Array[] = [];
  let last = 0;
  for (const [id, { type, value }] of fields) {
    const step = id - last;
    pieces.push(step > 0 && step <= 15 ? Uint8Array.of((step << 4) | type) : Uint8Array.of(type, ...varint(id * 2)));
    pieces.push(value);
    last = id;
  }
  return Buffer.concat([...pieces, Uint8Array.of(0)]);
}

export function encodeStructList(structs: readonly Uint8Array[]): Uint8Array {
  const { length } = structs;
  const header = length < LONG_LIST ? [(length << 4) | STRUCT] : [(LONG_LIST << 4) | STRUCT, ...varint(length)];
  return Buffer.concat([Uint8Array.from(header), ...structs]);
}

/** For a count or an offset, which is never negative. */
export function encodeInteger(value: number): Uint8Array {
  return Uint8Array.from(varint(value * 2));
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}
