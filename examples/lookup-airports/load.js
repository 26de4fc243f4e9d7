import { readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { parse } from 'csv-parse/sync';

const file = new URL('../data/airports.csv', import.meta.resolve('vega-datasets'));
const database = new Sqlite(process.argv[2]);
database.exec('BEGIN; CREATE TABLE airports (iata TEXT PRIMARY KEY, name TEXT)');
const insert = database.prepare('INSERT INTO airports VALUES (:iata, :name)');
for (const airport of parse(readFileSync(file), { columns: true })) insert.run(airport);
database.exec('COMMIT').close();
