import { join } from 'node:path';
import { pythonPeer } from '../peers.js';
import type { Contender } from '../scenario.js';
import { TOTALS_OF, type Extract } from '../totals/formats.js';

/** A number column for ConnectorX to cut in two, or a query for each partition. With neither, it has one connection. */
type Partitions = { partitionOn?: string; queries?: string[] };

export async function connectorx(extract: Extract & Partitions): Promise<Contender> {
  const { name = 'ConnectorX', url, sql, format, sums, cents, partitionOn, queries } = extract;
  const request = {
    conn: url,
    query: queries ?? sql,
    ...(partitionOn && { partition_on: partitionOn, partition_num: 2 }),
  };
  return {
    name,
    ...(await pythonPeer('connectorx', (output) => [join(output, `all.${format}`), JSON.stringify(request)])),
    totals: (output) => TOTALS_OF[format](output, sums, cents),
  };
}

/** One connection, which is all that it offers for PostgreSQL. */
export async function adbc({ name = 'ADBC', url, sql, format, sums, cents }: Extract): Promise<Contender> {
  return {
    name,
    ...(await pythonPeer('adbc', (output) => [join(output, `all.${format}`), url, sql])),
    totals: (output) => TOTALS_OF[format](output, sums, cents),
  };
}
