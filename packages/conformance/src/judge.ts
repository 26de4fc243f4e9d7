import { lines, type Cell, type Family } from './cells.js';

/** What the unsplit query returns. */
export interface Truth {
  /** Runs of rows that must come in this order. Within a run any order will do, so an unordered query has one. */
  runs: Cell[][][];
  families?: readonly Family[];
}

const SHOWN_ROWS = 3;
const SHOWN_CHARACTERS = 200;

export function inAnyOrder(rows: Cell[][], families?: readonly Family[]): Truth {
  return { runs: [rows], families };
}

export function inOrder(rows: Cell[][], families?: readonly Family[]): Truth {
  return { runs: rows.map((row) => [row]), families };
}

/** From rows in order whose last column is a rank that tied rows share. */
export function inRankOrder(ranked: Cell[][], families?: readonly Family[]): Truth {
  const runs: Cell[][][] = [];
  ranked.forEach((row, at) => {
    if (row.at(-1) !== ranked[at - 1]?.at(-1)) runs.push([]);
    runs.at(-1)!.push(row.slice(0, -1));
  });
  return { runs, families };
}

/** How `rows` break the law, or undefined where they keep it. */
export function breach({ runs, families }: Truth, rows: readonly Cell[][]): string | undefined {
  const actual = lines(rows, families);
  const expected = runs.map((run) => lines(run, families));
  const all = expected.flat();
  if (all.length === actual.length && all.every((row, at) => row === actual[at])) return undefined;
  const lost = without(all, actual);
  const extra = without(actual, all);
  if (lost.length + extra.length > 0) {
    return `${lost.length} rows are lost (${show(lost)}) and ${extra.length} are extra (${show(extra)})`;
  }
  let start = 0;
  for (const run of expected) {
    const early = without(actual.slice(start, start + run.length), run);
    if (early.length > 0) return `rows are out of order: from row ${start}, ${show(early)} came before ${show(run)}`;
    start += run.length;
  }
  return undefined;
}

export function judge(truth: Truth, rows: readonly Cell[][], source: string): void {
  const fault = breach(truth, rows);
  if (fault) throw new Error(`From ${source}, ${fault}.`);
}

/** The difference of two multisets. */
function without(rows: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const row of others) counts.set(row, (counts.get(row) ?? 0) + 1);
  return rows.filter((row) => {
    const count = counts.get(row) ?? 0;
    counts.set(row, count - 1);
    return count <= 0;
  });
}

function show(rows: readonly string[]): string {
  return rows
    .slice(0, SHOWN_ROWS)
    .map((row) => row.slice(0, SHOWN_CHARACTERS))
    .join(' ');
}
