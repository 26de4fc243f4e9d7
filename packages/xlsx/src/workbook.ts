import { assertRowsFit, QueryBasketError, type Column } from '@querybasket/core/sink-kit';
import { writeXlsxStream, ZipError, type CellValue, type ColumnDef } from 'hucre';
import { chooseStyle, chooseWidth, HEADER_STYLE, TEXT_STYLE } from './appearance.js';
import type { Cell } from './cells.js';
import { Demand } from './demand.js';
import { SHEET_LIMITS } from './limits.js';

/** Column widths come before the rows in a sheet, so they are chosen from its first rows. */
const SAMPLE_ROWS = 1000;
const SAMPLE_CHARACTERS = 1024 * 1024;

/**
 * A spreadsheet reads `_x0041_` as `A`, so an underscore that could begin such an escape is itself escaped. The library
 * escapes control characters that way, which can supply the closing underscore, and it misses U+FFFE and U+FFFF.
 */
const NEEDS_ESCAPE = /_(?=x[\da-f]{1,4}[_\p{Cc}\uFFFE\uFFFF])|[\uFFFE\uFFFF]/giu;

/** Streams a workbook of one sheet. It reads rows only as fast as its bytes are taken. */
export async function* writeWorkbook(
  columns: readonly Column[],
  groups: AsyncIterable<Iterable<Cell[]>>,
): AsyncGenerator<Uint8Array> {
  const rows = countRows(groups);
  const demand = new Demand();
  let failure: { error: unknown } | undefined;
  try {
    const sample = await takeSample(rows);
    const definitions = defineColumns(columns, sample);

    async function* libraryRows(): AsyncGenerator<CellValue[]> {
      try {
        for (const row of sample.splice(0)) yield prepareRow(row, definitions);
        for await (const row of rows) {
          yield prepareRow(row, definitions);
          if (!(await demand.wait())) return;
        }
      } catch (error) {
        // On its way through the compressor, an error is replaced by an AbortError.
        failure = { error };
        throw error;
      }
    }

    yield* demand.read(
      writeXlsxStream(libraryRows(), { name: 'Sheet1', columns: definitions, freezePane: { rows: 1 } }),
    );
  } catch (error) {
    if (failure) throw failure.error;
    throw error instanceof ZipError ? sheetTooLarge(error) : error;
  } finally {
    await rows.return(undefined);
  }
}

async function* countRows(groups: AsyncIterable<Iterable<Cell[]>>): AsyncGenerator<Cell[]> {
  const limit = { name: 'xlsx', maxRows: SHEET_LIMITS.dataRows };
  let count = 0;
  for await (const rows of groups) {
    for (const row of rows) {
      assertRowsFit(limit, ++count);
      yield row;
    }
  }
}

async function takeSample(rows: AsyncIterator<Cell[]>): Promise<Cell[][]> {
  const sample: Cell[][] = [];
  for (let characters = 0; sample.length < SAMPLE_ROWS && characters < SAMPLE_CHARACTERS;) {
    const next = await rows.next();
    if (next.done) break;
    sample.push(next.value);
    characters += JSON.stringify(next.value).length;
  }
  return sample;
}

function defineColumns(columns: readonly Column[], sample: readonly Cell[][]): ColumnDef[] {
  return columns.map(({ name }, column) => ({
    header: escapeText(name),
    style: HEADER_STYLE,
    width: chooseWidth(
      name,
      sample.map((row) => row[column]!),
    ),
  }));
}

/**
 * The library has no style for a single streamed cell, but it reads each column's style anew for every row, so they are
 * set here just before the row is handed over. Its version is pinned for that reason, and the tests check the styles.
 */
function prepareRow(row: readonly Cell[], definitions: readonly ColumnDef[]): CellValue[] {
  const values = row.map((cell, column) => {
    definitions[column]!.style = chooseStyle(cell);
    return typeof cell === 'string' ? escapeText(cell) : Array.isArray(cell) ? cell[0] : cell;
  });
  // A row of NULLs would be left out of the file, unless one of its cells has a style.
  if (row.every((cell) => cell === null)) definitions[0]!.style = TEXT_STYLE;
  return values;
}

function escapeText(text: string): string {
  return text.replace(NEEDS_ESCAPE, (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`);
}

/** A larger sheet needs ZIP64, which must be chosen before the size is known and which some spreadsheets refuse. */
function sheetTooLarge(cause: ZipError): QueryBasketError {
  return new QueryBasketError('LIMIT_EXCEEDED', 'The sheet is larger than 4 GiB before compression.', {
    remedy: 'Select fewer rows or columns, write to a directory to get several files, or choose another format.',
    cause,
  });
}
