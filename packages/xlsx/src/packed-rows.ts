// The parts of one workbook wait as JSON, a row of cells on each line, which is far cheaper to read back than a workbook.
import type { Cell } from './cells.js';

const CHUNK_CHARACTERS = 256 * 1024;

export async function* packRows(groups: AsyncIterable<Iterable<Cell[]>>): AsyncGenerator<Uint8Array> {
  let lines = '';
  for await (const rows of groups) {
    for (const row of rows) {
      lines += `${JSON.stringify(row)}\n`;
      if (lines.length < CHUNK_CHARACTERS) continue;
      yield Buffer.from(lines);
      lines = '';
    }
  }
  yield Buffer.from(lines);
}

export async function* unpackRows(parts: AsyncIterable<Uint8Array>): AsyncGenerator<Iterable<Cell[]>> {
  for await (const part of parts) yield parseLines(Buffer.from(part.buffer, part.byteOffset, part.length));
}

function* parseLines(part: Buffer): Generator<Cell[]> {
  for (let start = 0, end; (end = part.indexOf('\n', start)) >= 0; start = end + 1) {
    yield JSON.parse(part.toString('utf8', start, end)) as Cell[];
  }
}
