import { fileURLToPath } from 'node:url';
import { toRows } from '@querybasket/core/sink-kit';
import { fromRecordBatch } from '@querybasket/core/arrow';
import { readParquet } from '@querybasket/parquet/internal';
import Sqlite from 'better-sqlite3';

// The package exports only its loader, which would fetch the file from the web.
const SOURCE = fileURLToPath(new URL('../data/flights-3m.parquet', import.meta.resolve('vega-datasets')));

/** Makes a SQLite file of the first US flights of 2001 (US Bureau of Transportation Statistics), numbered. */
export async function loadFlights(file: string, rows: number): Promise<void> {
  const database = new Sqlite(file);
  try {
    database.exec(`
      BEGIN;
      CREATE TABLE flights (
        id INTEGER PRIMARY KEY, date TEXT, delay INTEGER, distance INTEGER, origin TEXT, destination TEXT
      )`);
    const insert = database.prepare(
      'INSERT INTO flights VALUES (NULL, :date, :delay, :distance, :origin, :destination)',
    );
    let wanted = rows;
    for await (const records of readParquet(SOURCE)) {
      const { columns, batch } = fromRecordBatch(records);
      for (const flight of toRows(columns, batch).slice(0, wanted)) insert.run(flight);
      wanted -= batch.rowCount;
      if (wanted <= 0) break;
    }
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}
