// Parquet's metadata is Thrift. A struct here is an object whose keys give the field ids of parquet.thrift, in order.
// A number is written as an i32 and a bigint as an i64. These modules are named singly, as the packages' main entries
// would load a whole reader and writer in each thread.
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol, ThriftStruct } from 'hyparquet-writer/src/thrift.js';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';

export type Struct = Record<`field_${number}`, unknown>;

export const COMPACT_TYPE = { true: 1, false: 2, i8: 3, struct: 12 };

export function encodeStruct(struct: Struct): Uint8Array {
  const writer = new ByteWriter(64);
  serializeTCompactProtocol(writer, struct);
  return new Uint8Array(writer.getBuffer());
}

/** Text comes as bytes, which are views of `bytes`. */
export function decodeStruct(bytes: Uint8Array): Struct {
  return deserializeTCompactProtocol({ view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 });
}

/** The logical type of an integer. Its width is an i8, which no JavaScript value stands for. */
export function integerType(bits: number, signed: boolean): Struct {
  const sign = signed ? COMPACT_TYPE.true : COMPACT_TYPE.false;
  return {
    field_10: new ThriftStruct([
      [1, COMPACT_TYPE.i8, bits],
      [2, sign, signed],
    ]),
  };
}
