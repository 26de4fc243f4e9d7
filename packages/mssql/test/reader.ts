// An independent reader: plain tedious, but for the three types that it cannot give exactly.
import { createRequire } from 'node:module';
import type { Cell, Reader } from '@querybasket/conformance';
import { Connection, Request, type ConnectionConfiguration } from 'tedious';

export const READER = 'independent reader';

interface Metadata {
  type: { name: string };
  scale?: number;
}
type Read = (bytes: Buffer, at: number, metadata: Metadata, options: unknown) => { value: unknown; offset: number };

const parser = createRequire(import.meta.url)('tedious/lib/value-parser.js') as { readValue: Read };
const { readValue } = parser;

function scaled(unscaled: bigint, scale: number) {
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return (unscaled < 0n ? '-' : '') + (scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits);
}

function timeText(date: Date & { nanosecondsDelta?: number }, minutes = 0) {
  const rest = String(Math.round((date.nanosecondsDelta ?? 0) * 1e7)).padStart(4, '0');
  return new Date(date.getTime() + minutes * 60_000).toISOString().slice(0, -1) + rest;
}

function exact(value: unknown, cell: Buffer, { type: { name }, scale = 0 }: Metadata) {
  if (name === 'DecimalN' || name === 'NumericN') {
    return scaled(BigInt(`0x${Buffer.from(cell.subarray(2)).reverse().toString('hex')}`) * (cell[1] ? 1n : -1n), scale);
  }
  if (name.includes('Money')) {
    const end = cell.length;
    const low = cell.readInt32LE(end - 4);
    return scaled(end < 8 ? BigInt(low) : (BigInt(cell.readInt32LE(end - 8)) << 32n) + BigInt(low >>> 0), 4);
  }
  if (!(value instanceof Date)) return value;
  if (name === 'Date') return timeText(value).slice(0, 10);
  if (name === 'Time') return timeText(value).slice(11);
  if (name !== 'DateTimeOffset') return timeText(value);
  const minutes = cell.readInt16LE(cell.length - 2);
  const zone = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return timeText(value, minutes).replace(/\.?0*$/, '') + (minutes < 0 ? '-' : '+') + zone;
}

// querybasket reads its rows without this function.
parser.readValue = (bytes, at, metadata, options) => {
  const { value, offset } = readValue(bytes, at, metadata, options);
  return { value: value === null ? null : exact(value, bytes.subarray(at, offset), metadata), offset };
};

export async function connect(config: ConnectionConfiguration): Promise<Reader> {
  const options = { ...config.options, appName: READER, requestTimeout: 0, rowCollectionOnRequestCompletion: true };
  const connection = new Connection({ ...config, options });
  connection.on('error', () => undefined);
  await new Promise<void>((resolve, reject) => connection.connect((error) => (error ? reject(error) : resolve())));
  let last: Promise<unknown> = Promise.resolve();
  const send = (sql: string) =>
    new Promise<Cell[][]>((resolve, reject) => {
      const request = new Request(sql, (error, _, rows: { value: Cell }[][]) =>
        error ? reject(error) : resolve(rows.map((row) => row.map(({ value }) => value))),
      );
      connection.execSqlBatch(request);
    });
  const read = (sql: string) => {
    const rows = last.then(() => send(sql));
    last = rows.catch(() => undefined);
    return rows;
  };
  return { read, execute: async (sql) => void (await read(sql)), close: () => Promise.resolve(connection.close()) };
}
