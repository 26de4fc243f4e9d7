// What users stored with a release must open in every later one. Add a folder for a new version; never edit one.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Driver from 'better-sqlite3';
import { afterAll, describe, expect, it } from 'vitest';
import { sqlite, verify } from '@querybasket/sqlite';

const stored = join(import.meta.dirname, 'stored');
const folder = mkdtempSync(join(tmpdir(), 'querybasket-stored-'));
const driver = new Driver(join(folder, 'legs.db')).exec(readFileSync(join(stored, 'legs.sql'), 'utf8'));
const cities = driver.prepare('SELECT city FROM leg ORDER BY id').pluck().all();
const db = sqlite(driver.name);

afterAll(async () => {
  await db.close();
  driver.close();
  rmSync(folder, { recursive: true });
});

describe.each(readdirSync(stored).filter((name) => name.startsWith('version-')))('%s', (version) => {
  const basket = JSON.parse(readFileSync(join(stored, version, 'basket.json'), 'utf8'));

  it('runs a basket', async () => {
    const found = [];
    for await (const { city } of db.rows(basket)) found.push(city);
    expect(found).toEqual(cities);
  });

  it('verifies a directory', async () => {
    expect(await verify(join(stored, version, 'complete'))).toMatchObject({ parts: 3, rows: 6 });
  });

  it('resumes a stopped run', async () => {
    const to = join(folder, version);
    cpSync(join(stored, version, 'stopped'), to, { recursive: true });
    const query = { sql: 'SELECT * FROM leg WHERE city > :first', params: { first: 'A' } };
    expect(await db.extract(query, { to, format: 'jsonl', resume: true })).toMatchObject({ resumedPages: 2 });
    const parts = readdirSync(to).filter((name) => name.endsWith('.jsonl'));
    const lines = parts.flatMap((name) => readFileSync(join(to, name), 'utf8').trim().split('\n'));
    expect(lines.map((line) => JSON.parse(line).city)).toEqual(cities);
  });
});

it('refuses a basket of a later version by name', async () => {
  const basket = { ...JSON.parse(readFileSync(join(stored, 'version-1/basket.json'), 'utf8')), version: 2 };
  await expect(db.rows(basket).next()).rejects.toMatchObject({
    code: 'INVALID_BASKET',
    message: expect.stringContaining('version'),
  });
});
