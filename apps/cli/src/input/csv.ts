import { uniqueNames } from '@querybasket/core/engine';
import { folded, invalidInput } from '@querybasket/lookup/internal';
import { parse, type Options } from 'csv-parse/sync';
import { count } from '../quantities.js';
import { warn } from '../terminal.js';
import { LINE_ENDS, readRows } from './csv-rows.js';
import type { InputFile } from './entry.js';

const DELIMITERS = [',', ';', '\t', '|'];
const LINE = /[^\r\n]*(?:\r\n|\n|\r|$)/g;
const FILLED = /[^\s,;|]/;
/** How far down the header may be. */
const TITLE_LINES = 20;

interface Header {
  options: Options;
  /** Where it starts in the text. */
  offset: number;
  linesAbove: number;
  /** How many labels it has. */
  width: number;
}

/** The header is the first row that has every field in `wanted`, which tells it from a title and shows the delimiter. */
export async function readCsv(
  pieces: AsyncGenerator<string, void>,
  wanted: readonly string[],
  delimiter: string | undefined,
): Promise<InputFile | undefined> {
  const delimiters = delimiter ? [delimiter] : DELIMITERS;
  let head = '';
  let header: Header | undefined;
  while (!header && (head.match(LINE_ENDS)?.length ?? 0) < TITLE_LINES) {
    const next = await pieces.next();
    if (next.done) break;
    header = findHeader((head += next.value), wanted, delimiters);
    // Only the next line tells a header of one field from a title.
    if (header?.width === 1 && !FILLED.test(head.slice(header.offset).replace(/^.*/, ''))) header = undefined;
  }
  header ??= findHeader(head, wanted, delimiters) ??
    findHeader(head, [], delimiters) ?? { options: optionsFor(delimiters[0]!), offset: 0, linesAbove: 0, width: 0 };
  if (FILLED.test(head.slice(0, header.offset)))
    warn(`Skipped ${count(header.linesAbove, 'line')} above the input's header.`);

  const entries = readRows(head.slice(header.offset), pieces, header.options, header.linesAbove + 1);
  const first = await entries.next();
  if (first.done) return undefined;
  const { number, fault } = first.value;
  if (fault)
    throw invalidInput(`The input's header, on line ${number}, cannot be read. ${fault.message}`, fault.remedy);
  const labels = first.value.cells.map((cell) => (cell as string | null)?.trim() ?? '');
  const names = uniqueNames(labels);
  const repeated = wanted.find((name) => labels.filter((label) => label === name).length > 1);
  if (repeated) throw invalidInput(`The input has two fields named "${repeated}".`, 'Rename one of them.');

  const fields = names.map((name) => ({ name, type: 'text' as const }));
  return { fields, entries, unit: 'line', semicolons: header.options.delimiter === ';' };
}

function findHeader(head: string, wanted: readonly string[], delimiters: readonly string[]): Header | undefined {
  let linesAbove = 0;
  let lone: Header | undefined;
  for (const { index: offset, 0: line } of head.matchAll(LINE)) {
    if (linesAbove === TITLE_LINES) break;
    const readings = delimiters
      .map((delimiter) => optionsFor(delimiter, line))
      .map((options) => ({ options, labels: firstRecord(head.slice(offset), options).map(folded) }))
      .filter(({ labels }) => wanted.every((name) => labels.includes(folded(name))))
      .sort((left, right) => right.labels.length - left.labels.length);
    const [best] = readings;
    const header = best && { options: best.options, offset, linesAbove, width: best.labels.filter(Boolean).length };
    linesAbove++;
    if (!FILLED.test(line)) continue;
    // A title may be the very name that is wanted, as "Product" above "Product;Quantity".
    if (lone) return header && header.width > 1 ? header : lone;
    if (header?.width === 1 && wanted.length > 0) lone = header;
    else if (header) return header;
  }
  return lone;
}

function firstRecord(text: string, options: Options): string[] {
  try {
    return parse(text, { ...options, to: 1 })[0] ?? [];
  } catch {
    return [];
  }
}

/** Where the header has a space after each delimiter, the rows' spaces are not data either. */
function optionsFor(delimiter: string, header = ''): Options {
  const [, ...labels] = header.split(delimiter);
  const ltrim = delimiter !== '\t' && labels.length > 0 && labels.every((label) => label.startsWith(' '));
  return { delimiter, ltrim, record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true };
}
