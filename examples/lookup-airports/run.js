import { readFileSync } from 'node:fs';
import { lookup } from '@querybasket/lookup';
import { sqlite } from '@querybasket/sqlite';

const file = new URL('../data/flights-2k.json', import.meta.resolve('vega-datasets'));
const flights = JSON.parse(readFileSync(file, 'utf8'));

const db = sqlite(process.argv[2]);
const named = lookup(
  db,
  `SELECT a.name AS origin_name, b.name AS destination_name
   FROM airports a, airports b WHERE a.iata = {origin} AND b.iata = {destination}`,
  flights,
  { expect: 'at-most-one', onEmpty: 'null-row' },
);
for await (const flight of named) console.log(JSON.stringify(flight));
await db.close();

const { inputs, unmatched, statements } = named.summary;
console.error(`${inputs} flights, ${unmatched} unmatched, in ${statements} statements`);
