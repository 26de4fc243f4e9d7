import { stat } from 'node:fs/promises';
import { basename, dirname, extname, resolve } from 'node:path';
import type { ExtractOptions } from '../../contracts/database.js';
import type { Destination, Format } from '../../contracts/files.js';
import { invalidOption } from '../../errors.js';
import { arrow } from '../../formats/arrow.js';
import { csv } from '../../formats/csv.js';
import { jsonl } from '../../formats/jsonl.js';
import fileDestination from './file-store.js';

const FORMATS = new Map<string, () => Format>([
  ['csv', csv],
  ['jsonl', jsonl],
  ['arrow', arrow],
]);
const FORMAT_OF_EXTENSION = new Map([
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.arrow', 'arrow'],
  ['.feather', 'arrow'],
  ['.parquet', 'parquet'],
  ['.xlsx', 'xlsx'],
]);
/** CSV under one of these names would be opened by a spreadsheet, which then guesses at every value. */
const OTHER_SPREADSHEET = /\.(xls[bm]?|xlt[mx]?|f?ods|ots|numbers)$/i;

/** A path is a directory if it ends in a slash, is one already, or is new and has no extension. */
export async function resolveDestination(to: string | Destination): Promise<Destination> {
  if (typeof to === 'object' && to !== null && 'store' in to) return to;
  if (typeof to !== 'string' || to === '')
    throw invalidOption('There is no destination.', 'Pass a directory or a file as `to`.');
  if (/^[a-z][a-z\d]+:\/\//i.test(to)) {
    throw invalidOption('The destination is a URL, not a path.', 'For S3, pass s3(url) from @querybasket/s3.');
  }
  const path = resolve(to);
  const found = await stat(path).catch(() => undefined);
  if (/[/\\]$/.test(to) || (found ? found.isDirectory() : extname(path) === ''))
    return fileDestination({ directory: path });
  if (found && !found.isFile())
    throw invalidOption(`${path} is not a regular file.`, 'Pass a writable stream as `to`.');
  return fileDestination({ directory: dirname(path), file: basename(path) });
}

export function resolveFormat(format: ExtractOptions['format'], file = ''): Format {
  if (typeof format === 'object') return format;
  if (format === undefined && OTHER_SPREADSHEET.test(file)) {
    throw invalidOption(
      `querybasket does not write ${extname(file)} files.`,
      'For a spreadsheet, end the name in .xlsx and use the xlsx format.',
    );
  }
  const name = format ?? FORMAT_OF_EXTENSION.get(extname(file).toLowerCase()) ?? 'csv';
  const build = FORMATS.get(name);
  if (build) return build();
  throw invalidOption(
    `The format "${name}" is not built in.`,
    "Pass 'csv', 'jsonl', 'arrow', parquet() from @querybasket/parquet, or xlsx() from @querybasket/xlsx.",
  );
}
