import { DECODERS, FITS, type CellDecoder } from './cells.js';
import { malformedRow } from '../errors.js';
import { elementText, serverText } from './server-text.js';
import type { Encoding } from './types.js';

// A binary array is its dimension count, a flag and the element type; a length and a lower bound for each
// dimension; then the elements, each after its length.
const DIMENSIONS_AT = 12;
const DIMENSION_BYTES = 8;

/**
 * A list has one dimension, numbered from 1. Any other array is an unrepresentable value, and so is an array with an
 * unrepresentable element.
 */
export function binaryArrayDecoder(encoding: Encoding): CellDecoder {
  const decode = DECODERS[encoding];
  const fits = FITS[encoding];
  return (builder, row, bytes, view, start, end) => {
    const dimensions = view.getInt32(start);
    const first = start + DIMENSIONS_AT + dimensions * DIMENSION_BYTES;
    let isList = dimensions === 0 || (dimensions === 1 && view.getInt32(first - 4) === 1);
    for (let at = first; fits && isList && at < end; at = elementEnd(view, at, end)) {
      isList = view.getInt32(at) < 0 || fits(view, at + 4);
    }
    if (!isList) return builder.setUnrepresentable(row, arrayText(encoding, bytes, view, start, end));
    const child = builder.child!;
    for (let at = first; at < end;) {
      const next = elementEnd(view, at, end);
      if (view.getInt32(at) < 0) child.setNull(child.claimRow());
      else decode(child, child.claimRow(), bytes, view, at + 4, next);
      at = next;
    }
    builder.endList(row);
  };
}

/** For arrays whose elements travel as the server's text. */
export function textArrayDecoder(delimiter: string): CellDecoder {
  const mark = `\\u{${delimiter.charCodeAt(0).toString(16)}}`;
  const element = new RegExp(`"([^"\\\\]*(?:\\\\.[^"\\\\]*)*)"|[^${mark}]+`, 'gsu');
  return (builder, row, bytes, _view, at, end) => {
    const text = bytes.toString('utf8', at, end);
    if (text[0] !== '{' || text[1] === '{') return builder.setUnrepresentable(row, text);
    const child = builder.child!;
    for (const [bare, quoted] of text.slice(1, -1).matchAll(element)) {
      if (bare === 'NULL') child.setNull(child.claimRow());
      else child.setString(child.claimRow(), quoted?.replace(/\\(.)/gs, '$1') ?? bare);
    }
    builder.endList(row);
  };
}

function elementEnd(view: DataView, at: number, end: number): number {
  const next = at + 4 + Math.max(view.getInt32(at), 0);
  if (next > end) throw malformedRow();
  return next;
}

function arrayText(encoding: Encoding, bytes: Buffer, view: DataView, start: number, end: number): string {
  const dimensions = Array.from({ length: view.getInt32(start) }, (_, index) => {
    const at = start + DIMENSIONS_AT + index * DIMENSION_BYTES;
    return { length: view.getInt32(at), lower: view.getInt32(at + 4) };
  });
  let at = start + DIMENSIONS_AT + dimensions.length * DIMENSION_BYTES;
  const nested = (depth: number): string => {
    const dimension = dimensions[depth];
    if (dimension) return `{${Array.from({ length: dimension.length }, () => nested(depth + 1)).join(',')}}`;
    const from = at;
    at = elementEnd(view, at, end);
    return elementText(view.getInt32(from) < 0 ? null : serverText(encoding, bytes, view, from + 4, at));
  };
  if (dimensions.every(({ lower }) => lower === 1)) return nested(0);
  return `${dimensions.map(({ length, lower }) => `[${lower}:${lower + length - 1}]`).join('')}=${nested(0)}`;
}
