// Decoding a column of many rows in one loop took half the time of decoding row by row: each loop holds one kind of
// work and its buffers, and no cell's place waits on the length of the cell before it.
import type { Batch, ColumnType } from '../contracts/values.js';
import { BatchBuilder, type VectorBuilder } from './builder.js';

/** A group stays in the processor's nearest cache while each of its columns is read. */
const GROUP_ROWS = 128;
const GROUP_BYTES = 24 * 1024;
const NO_BYTES = Buffer.alloc(0);

/** Rows that lie in one chunk from the network. */
export interface RowGroup {
  bytes: Buffer;
  view: DataView;
  /** Where each row starts. */
  starts: Int32Array;
  /** Where each row's next cell is. */
  cursors: Int32Array;
  /** For a decoder to note where one column's values start. */
  marks: Int32Array;
  count: number;
  /** The first row's number in its batch. */
  first: number;
}

/** Sets one column of a group's rows, and moves their cursors on. */
export type ColumnDecoder = (builder: VectorBuilder, group: RowGroup) => void;

/** Notes where rows lie, and decodes them in groups. A chunk must not change until its rows are flushed. */
export class RowGroups {
  private readonly batch: BatchBuilder;
  private readonly ends = new Int32Array(GROUP_ROWS);
  private readonly group: RowGroup = {
    bytes: NO_BYTES,
    view: new DataView(NO_BYTES.buffer),
    starts: new Int32Array(GROUP_ROWS),
    cursors: new Int32Array(GROUP_ROWS),
    marks: new Int32Array(GROUP_ROWS),
    count: 0,
    first: 0,
  };

  constructor(
    columns: readonly { type: ColumnType }[],
    private readonly batchRows: number,
    private readonly decoders: readonly ColumnDecoder[],
    private readonly malformed: () => Error,
  ) {
    this.batch = new BatchBuilder(columns, batchRows);
  }

  get rowCount(): number {
    return this.batch.rowCount;
  }

  /** True once the batch is full. */
  add(bytes: Buffer, start: number, firstCell: number, end: number): boolean {
    const { batch, group } = this;
    const newChunk = bytes !== group.bytes;
    if (newChunk) {
      this.flush();
      group.bytes = bytes;
      group.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    batch.addRow();
    group.starts[group.count] = start;
    group.cursors[group.count] = firstCell;
    this.ends[group.count++] = end;
    const groupFull = group.count === GROUP_ROWS || end - group.starts[0]! > GROUP_BYTES;
    if (groupFull) this.flush();
    return newChunk || groupFull ? batch.isFull() : batch.rowCount >= this.batchRows;
  }

  finish(): Batch {
    this.flush();
    return this.batch.finish();
  }

  /** Decodes the rows that wait. Their chunk may then change. */
  flush(): void {
    const { batch, decoders, group, ends } = this;
    if (group.count === 0) return;
    group.first = batch.rowCount - group.count;
    try {
      for (let column = 0; column < decoders.length; column++) decoders[column]!(batch.vectors[column]!, group);
    } catch (error) {
      // A false length has led past the chunk.
      throw error instanceof RangeError ? this.malformed() : error;
    }
    for (let row = 0; row < group.count; row++) if (group.cursors[row] !== ends[row]) throw this.malformed();
    group.count = 0;
  }
}
