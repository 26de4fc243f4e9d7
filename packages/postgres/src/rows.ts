import { BatchBuilder, type Batch, type ColumnType } from '@querybasket/core/internal';
import { columnDecoder, type ColumnDecoder, type RowGroup } from './columns.js';
import { malformedRow } from './errors.js';
import type { RowHandler } from './frames.js';
import type { PgType } from './types.js';

const COPY_SIGNATURE = Buffer.from('PGCOPY\n\xff\r\n\0', 'latin1');
const COPY_HEADER_BYTES = COPY_SIGNATURE.length + 8;
const COPY_TRAILER = -1;

/** A group stays in the processor's nearest cache while each of its columns is read. */
const GROUP_ROWS = 128;
const GROUP_BYTES = 24 * 1024;
const NO_BYTES = Buffer.alloc(0);

/** Decodes rows into batches. A row of a binary COPY and a DataRow message have the same layout. */
export class RowDecoder {
  private readonly batch: BatchBuilder;
  private readonly batchRows: number;
  private readonly decoders: readonly ColumnDecoder[];
  private readonly ends = new Int32Array(GROUP_ROWS);
  private readonly group: RowGroup = {
    bytes: NO_BYTES,
    view: new DataView(NO_BYTES.buffer),
    cursors: new Int32Array(GROUP_ROWS),
    count: 0,
    first: 0,
  };
  private headerDue: boolean;

  constructor(columns: readonly { type: ColumnType; source: PgType }[], batchRows: number, copy: boolean) {
    this.batch = new BatchBuilder(columns, batchRows);
    this.batchRows = batchRows;
    this.decoders = columns.map(({ type, source }) => columnDecoder(type, source));
    this.headerDue = copy;
  }

  get rowCount(): number {
    return this.batch.rowCount;
  }

  /** Notes where the row lies, to decode it with its neighbours. Asks for a pause when the batch is full. */
  readonly onRow: RowHandler = (bytes, view, start, end) => {
    const at = this.headerDue ? this.skipHeader(bytes, start) : start;
    if (at === end) return false;
    const cells = view.getInt16(at);
    if (cells === COPY_TRAILER) return false;
    if (cells !== this.decoders.length) throw malformedRow();

    const { batch, group } = this;
    const newChunk = bytes !== group.bytes;
    if (newChunk) {
      this.decodeGroup();
      group.bytes = bytes;
      group.view = view;
    }
    batch.addRow();
    group.cursors[group.count] = at + 2;
    this.ends[group.count++] = end;
    const groupFull = group.count === GROUP_ROWS || end - group.cursors[0]! > GROUP_BYTES;
    if (groupFull) this.decodeGroup();
    return newChunk || groupFull ? batch.isFull() : batch.rowCount >= this.batchRows;
  };

  finish(): Batch {
    this.decodeGroup();
    return this.batch.finish();
  }

  private decodeGroup(): void {
    const { batch, decoders, group, ends } = this;
    if (group.count === 0) return;
    group.first = batch.rowCount - group.count;
    for (let column = 0; column < decoders.length; column++) decoders[column]!(batch.vectors[column]!, group);
    for (let row = 0; row < group.count; row++) if (group.cursors[row] !== ends[row]) throw malformedRow();
    group.count = 0;
  }

  private skipHeader(bytes: Buffer, start: number): number {
    if (!COPY_SIGNATURE.equals(bytes.subarray(start, start + COPY_SIGNATURE.length))) throw malformedRow();
    this.headerDue = false;
    return start + COPY_HEADER_BYTES + bytes.readUInt32BE(start + COPY_HEADER_BYTES - 4);
  }
}
