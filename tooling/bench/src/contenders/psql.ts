import { join } from 'node:path';
import type { SqlServer } from '@querybasket/servers';
import { literal } from '../duckdb.js';
import type { Contender } from '../scenario.js';
import { csvTotals } from '../totals/csv.js';

const BOTH_AT_ONCE = '"$0" -X -d "$1" -c "$2" & "$0" -X -d "$1" -c "$3" && wait $!';

/** What the server and the socket alone cost. Nothing is kept, so only the rows that psql counted can be checked. */
export function binaryCopyFloor(server: SqlServer, halves: readonly string[], rows: string): Contender {
  const copies = halves.map((half) => `\\copy (${half}) TO '/dev/null' (FORMAT binary)`);
  return {
    name: 'two psql binary COPYs, discarded',
    command: () => ['sh', '-c', BOTH_AT_ONCE, server.client, server.url, ...copies],
    forks: true,
    expected: { rows },
    totals(_output, stdout) {
      const counts = [...stdout.matchAll(/^COPY (\d+)$/gm)].map(([, count]) => Number(count));
      return Promise.resolve({ rows: String(counts.reduce((total, count) => total + count, 0)) });
    },
  };
}

export function psqlCsv(server: SqlServer, sql: string, sums: readonly string[]): Contender {
  const copy = (output: string): string => `\\copy (${sql}) TO ${literal(join(output, 'all.csv'))} csv header`;
  return {
    name: 'one psql \\copy to CSV',
    command: (output) => [server.client, '-X', '-d', server.url, '-c', copy(output)],
    totals: (output) => csvTotals(output, sums),
  };
}

/** For a query too long for an argument. `script` is a file that holds a COPY to standard output, as CSV with a header. */
export function psqlScriptCsv(server: SqlServer, script: string, sums: readonly string[]): Contender {
  return {
    name: 'one psql COPY to CSV',
    command: (output) => [server.client, '-X', '-q', '-d', server.url, '-f', script, '-o', join(output, 'all.csv')],
    totals: (output) => csvTotals(output, sums),
  };
}
