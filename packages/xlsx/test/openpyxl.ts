import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { programOf } from '@querybasket/servers';

export interface Sheet {
  header: string[];
  /** A date or time is `{ time }` in ISO 8601, and a formula is `{ formula }`. */
  rows: unknown[][];
  formats: string[][];
  boldRows: number[];
  widths: number[];
  frozenAt: string | null;
}

/** Finding it starts Python, so that is done once. */
let python: Promise<string> | undefined;

/** Reads workbooks with openpyxl, which shares no code with their writer. */
export async function readSheets(paths: string[]): Promise<Sheet[]> {
  const script = join(import.meta.dirname, 'read_workbook.py');
  python ??= programOf('openpyxl');
  const { stdout } = await promisify(execFile)(await python, [script, ...paths], { maxBuffer: 2 ** 28 });
  return JSON.parse(stdout) as Sheet[];
}

export async function readSheet(path: string): Promise<Sheet> {
  return (await readSheets([path]))[0]!;
}
