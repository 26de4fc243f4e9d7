import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BatchBuilder } from '@querybasket/core/dialect-kit';
import { writeBatches } from '@querybasket/core/engine';
import * as sinkKit from '@querybasket/core/sink-kit';
import { tableFromIPC } from '@uwdata/flechette';
import { describe, expect, it, onTestFinished } from 'vitest';
import fileDestination from '../dist/sinks/files/file-store.js';
import { recyclingSocket } from '../src/dialect-kit/socket.js';
import { borrowBytes, borrowCopy, giveBack, SpentBuffers } from '../src/values/spare-buffers.js';

const MEBIBYTE = 1024 * 1024;

describe('a spare buffer', () => {
  it('is lent again only once it has been given back, and then to one borrower', () => {
    const first = borrowBytes(100_000);
    expect(borrowBytes(100_000).buffer).not.toBe(first.buffer);
    giveBack(first);
    giveBack(first.subarray(5));
    expect([borrowBytes(99_000).buffer === first.buffer, borrowBytes(99_000).buffer === first.buffer]).toEqual([
      true,
      false,
    ]);
  });

  it('is never one that a caller made', () => {
    const own = new Uint8Array(MEBIBYTE);
    giveBack(own);
    expect(borrowBytes(MEBIBYTE).buffer === own.buffer).toBe(false);
  });

  it('shows nothing of its last user beside a copy', () => {
    const secret = borrowBytes(40_960).fill(7);
    giveBack(secret);
    const copy = borrowCopy(new Uint8Array(50_000).fill(1), 40_000);
    expect(copy.buffer).toBe(secret.buffer);
    expect([copy.length, new Uint8Array(copy.buffer).includes(7)]).toEqual([40_000, false]);
  });

  it('is held for later only up to a limit', () => {
    const spent = new SpentBuffers();
    const borrowMany = () => Array.from({ length: 50 }, () => borrowBytes(2 * MEBIBYTE));
    const earlier = borrowMany();
    earlier.forEach((view) => spent.add(view));
    spent.giveBack();
    const buffers = new Set(earlier.map(({ buffer }) => buffer));
    expect(borrowMany().filter(({ buffer }) => buffers.has(buffer))).toHaveLength(18);
  });
});

describe('a recycling socket', () => {
  it('changes no chunk that is kept, whichever others are given back', async () => {
    const sent = randomBytes(8 * MEBIBYTE);
    const server = createServer((peer) => peer.end(sent)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const socket = recyclingSocket().connect((server.address() as AddressInfo).port, '127.0.0.1');
    const chunks: Buffer[] = [];
    socket.on('data', (chunk: Buffer) => {
      const keep = chunks.length % 3 === 0;
      chunks.push(keep ? chunk : Buffer.from(chunk));
      if (!keep) giveBack(chunk);
      if (chunks.length % 5 > 0) return;
      socket.pause();
      setTimeout(() => socket.resume(), 1);
    });
    await once(socket, 'close');
    server.close();
    expect(Buffer.concat(chunks).equals(sent)).toBe(true);
  });
});

describe('outputs that are written side by side, in the same buffers', () => {
  const ROWS = 60_000;
  const columns = [
    { name: 'id', type: 'int32' },
    { name: 'label', type: 'text' },
  ] as const;
  const labelOf = (output: number, id: number) => `${output}-${id}`;

  async function* batchesOf(output: number) {
    const builder = new BatchBuilder(columns, 10_000);
    for (let id = 0; id < ROWS; id++) {
      const row = builder.addRow();
      builder.vectors[0]!.int32[row] = id;
      builder.vectors[1]!.setString(row, labelOf(output, id));
      if (builder.isFull()) yield await nextTurn(builder.finish());
    }
  }

  it.each([
    [
      'arrow',
      (file: Buffer) =>
        tableFromIPC(file)
          .toArray()
          .map(({ id, label }) => `${id},${label}`),
    ],
    ['csv', (file: Buffer) => String(file).split('\r\n').slice(1, -1)],
  ] as const)('each keep their own rows as %s', async (format, linesOf) => {
    const folder = await mkdtemp(join(tmpdir(), 'spare-buffers-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const reader = async (outputs: number[]) => {
      for (const output of outputs) {
        await writeBatches([...columns], batchesOf(output), { to: join(folder, `${output}/`), format });
        const lines = linesOf(await readFile(join(folder, `${output}/part-00000-00000.${format}`)));
        expect([lines.length, lines.find((line, id) => line !== `${id},${labelOf(output, id)}`)]).toEqual([
          ROWS,
          undefined,
        ]);
      }
    };
    await Promise.all([reader([1, 2, 3]), reader([4, 5, 6]), reader([7, 8, 9])]);
  });
});

it.each([
  [true, 1],
  [false, 5],
])('with copiesBatches %s, a part of five batches takes %i buffers', async (copiesBatches, count) => {
  const folder = await mkdtemp(join(tmpdir(), 'spare-buffers-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const buffers = new Set();
  async function* batches() {
    for (let batch = 0; batch < 5; batch++) {
      // The built package has shelves of its own, and writeBatches gives back only to those.
      const values = sinkKit.borrowBytes(400_000);
      buffers.add(values.buffer);
      yield { rowCount: 100_000, vectors: [{ type: 'int32', length: 100_000, nullCount: 0, values }] };
    }
  }
  async function* encode(_columns, batches) {
    for await (const { rowCount } of batches) yield Buffer.from(`${rowCount}\n`);
  }
  const format = { name: 'counts', extension: '.txt', recipe: { module: '' }, copiesBatches, encode, join: encode };
  await writeBatches([{ name: 'id', type: 'int32' }], batches(), { to: `${folder}/`, format });
  expect(buffers.size).toBe(count);
});

it.each([
  [true, true, 1],
  [true, false, 5],
  [false, true, 5],
])(
  'with releasesChunks %s and copiesChunks %s, five chunks take %i buffers',
  async (releasesChunks, copiesChunks, count) => {
    const directory = await mkdtemp(join(tmpdir(), 'spare-buffers-'));
    onTestFinished(() => rm(directory, { recursive: true }));
    const buffers = new Set();
    async function* encode() {
      for (let index = 0; index < 5; index++) {
        const chunk = sinkKit.borrowBytes(400_000).fill(index);
        buffers.add(chunk.buffer);
        yield chunk;
      }
    }
    const files = fileDestination({ directory });
    async function write(name, chunks) {
      const copies = [];
      for await (const chunk of chunks) copies.push(Buffer.from(chunk));
      await files.store.write(name, copies);
    }
    const to = { ...files, store: { ...files.store, copiesChunks, write } };
    const format = { name: 'bytes', extension: '.bin', recipe: { module: '' }, releasesChunks, encode, join: encode };
    await writeBatches([{ name: 'id', type: 'int32' }], (async function* () {})(), { to, format });
    expect(buffers.size).toBe(count);
  },
);
