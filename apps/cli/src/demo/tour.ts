import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { parquet } from '@querybasket/parquet';
import { sqlite, type Basket, type Database } from '@querybasket/sqlite';
import { count, digits, duration } from '../quantities.js';
import { describeExtract } from '../summary.js';
import { print } from '../terminal.js';
import { loadFlights } from './flights.js';
import { minimumDelay } from './minimum-delay.js';

const FLIGHTS = 123_523;
const SMALL_PAGE = 10_000;
const QUERY = 'SELECT * FROM flights';

export async function tour(): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), 'querybasket-demo-'));
  const file = join(directory, 'flights.db');
  await loadFlights(file, FLIGHTS);
  await print(`Loaded ${digits(FLIGHTS)} US flights of 2001 into ${file}`);
  await print('Data: US Bureau of Transportation Statistics, from the vega-datasets package.');

  const database = sqlite(file);
  try {
    await print(`\n1. Split ${QUERY} at the default size`);
    await showBasket(database, await database.split(QUERY));
    await print(`\n2. Split it into pages of ${digits(SMALL_PAGE)}`);
    const basket = await database.split(QUERY, { splitSize: SMALL_PAGE });
    await showBasket(database, basket);

    await print('\n3. Find the minimum delay of each page, then the least of those');
    await showMinimum('Serially:  ', () => fetchEachPage(database, basket));
    await showMinimum('On threads:', () => database.map<number>(basket, new URL('minimum-delay.js', import.meta.url)));

    await print('\n4. Extract to Parquet');
    const to = join(directory, 'flights') + sep;
    const started = performance.now();
    const summary = await database.extract(QUERY, { to, format: parquet() });
    await print(describeExtract(summary, to, performance.now() - started));
  } finally {
    await database.close();
  }
}

async function showBasket(database: Database, { queries, strategy, reason }: Basket): Promise<void> {
  await print(`${count(queries.length, 'page')}. Strategy: ${strategy}. ${reason}`);
  for (const sql of queries) {
    const [counted] = await database.fetch(`SELECT count(*) AS n FROM (${sql})`);
    await print(`${digits(Number(counted!.n)).padStart(9)} rows  ${sql.replace(/\s*\n\s*/g, ' ')}`);
  }
}

async function fetchEachPage(database: Database, basket: Basket): Promise<number[]> {
  const minimums: number[] = [];
  for (const sql of basket.queries) minimums.push(await minimumDelay(await database.fetch(sql)));
  return minimums;
}

async function showMinimum(label: string, minimumsOfPages: () => Promise<number[]>): Promise<void> {
  const started = performance.now();
  const minimum = Math.min(...(await minimumsOfPages()));
  await print(`  ${label} ${minimum} minutes (took ${duration(performance.now() - started)})`);
}
