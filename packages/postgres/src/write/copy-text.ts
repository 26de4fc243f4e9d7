import {
  isNullAt,
  parseLayout,
  textReader,
  unrepresentable,
  type Batch,
  type Column,
  type ScalarType,
  type Vector,
} from '@querybasket/core/dialect-kit';
import { elementText, inputText } from '../values/server-text.js';
import { checkedText } from '../sql/syntax.js';

const CHUNK_CHARACTERS = 256 * 1024;
const ESCAPED = /[\\\n\r\t]/;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

type CellText = (row: number) => string | null;

/** Batches in COPY's text format. `natives` are the types of the columns that receive them. */
export async function* copyText(
  columns: readonly Column[],
  natives: readonly string[],
  batches: AsyncIterable<Batch>,
): AsyncGenerator<Buffer, void> {
  for await (const { rowCount, vectors } of batches) {
    const cells = vectors.map((vector, at) => cellText(vector, columns[at]!.name, natives[at]!));
    let text = '';
    for (let row = 0; row < rowCount; row++) {
      for (let at = 0; at < cells.length; at++) text += (at > 0 ? '\t' : '') + escaped(cells[at]!(row));
      text += '\n';
      if (text.length < CHUNK_CHARACTERS && row < rowCount - 1) continue;
      yield Buffer.from(checkedText(text));
      text = '';
    }
  }
}

function escaped(text: string | null): string {
  if (text === null) return '\\N';
  // Testing first is several times quicker where nothing needs it.
  return ESCAPED.test(text) ? text.replace(new RegExp(ESCAPED, 'g'), (mark) => ESCAPES[mark]!) : text;
}

/** A vector's values as the server reads them. It throws for one that a column of type `native` would alter. */
export function cellText(vector: Vector, name: string, native: string): CellText {
  const { child, offsets, unrepresentable: rawTexts } = vector;
  if (child) {
    const element = cellText(child, name, native.replace(/\[\]$/, ''));
    return (row) => {
      if (isNullAt(vector, row)) return null;
      const start = offsets![row]!;
      const elements = Array.from({ length: offsets![row + 1]! - start }, (_, at) => elementText(element(start + at)));
      return rawTexts?.get(row) ?? `{${elements.join(',')}}`;
    };
  }
  const read = textReader(vector);
  const wouldChange = roundingTest(vector.type as ScalarType, native);
  return (row) => {
    const text = read(row);
    if (text === null) return null;
    if (wouldChange?.(text)) {
      throw unrepresentable(
        `Column "${name}" holds a value that ${native} would alter.`,
        'Load it into a wider type, or as text.',
      );
    }
    return rawTexts?.has(row) ? text : inputText(vector.type as ScalarType, text);
  };
}

/** The server refuses most values that do not fit a column. This finds those that it would silently round or trim. */
function roundingTest(type: ScalarType, native: string): ((text: string) => boolean) | undefined {
  const [, name = '', first, second] = /^(\w*)(?:\((\d+)(?:,(-?\d+))?\))?/.exec(native)!;
  const pastPlaces = (places: number): ((text: string) => boolean) => {
    const pattern = new RegExp(places < 0 ? `[1-9]\\d{0,${-places - 1}}(\\.|$)` : `\\.\\d{${places}}0*[1-9]|\\de-`);
    return (text) => pattern.test(text);
  };
  const { kind } = parseLayout(type);
  if (name === 'numeric' && second !== undefined) return pastPlaces(Number(second));
  if (/^time(stamp)?(tz)?$/.test(name)) return pastPlaces(Number(first ?? 6));
  if (name === 'date' && kind !== 'date') return (text) => /[T ][0:.]*[1-9]/.test(text);
  if (/^(varchar|bpchar)$/.test(name) && first) return (text) => text.endsWith(' ') && [...text].length > Number(first);
  if (name === 'float4' && kind === 'float64') return (text) => !Object.is(Math.fround(Number(text)), Number(text));
  if (name.startsWith('float') && kind.startsWith('decimal')) {
    const safeDigits = name === 'float4' ? 6 : 15;
    return (text) => text.replace(/\D/g, '').replace(/^0+|0+$/g, '').length > safeDigits;
  }
  if (name.startsWith('float') && kind.includes('int')) {
    const nearest = name === 'float4' ? Math.fround : Number;
    return (text) => BigInt(nearest(Number(text))) !== BigInt(text);
  }
  return undefined;
}
