import { RowGroups, type Batch, type ColumnType } from '@querybasket/core/dialect-kit';
import { columnDecoder } from './columns.js';
import { malformedRow } from '../errors.js';
import type { RowHandler } from '../protocol/frames.js';
import type { PgType } from './types.js';

const COPY_SIGNATURE = Buffer.from('PGCOPY\n\xff\r\n\0', 'latin1');
const COPY_HEADER_BYTES = COPY_SIGNATURE.length + 8;
const COPY_TRAILER = -1;

/** Decodes rows into batches. A row of a binary COPY and a DataRow message have the same layout. */
export class RowDecoder {
  private readonly groups: RowGroups;
  private readonly columnCount: number;
  private headerDue: boolean;

  constructor(columns: readonly { type: ColumnType; source: PgType }[], batchRows: number, copy: boolean) {
    const decoders = columns.map(({ type, source }) => columnDecoder(type, source));
    this.groups = new RowGroups(columns, batchRows, decoders, malformedRow);
    this.columnCount = columns.length;
    this.headerDue = copy;
  }

  get rowCount(): number {
    return this.groups.rowCount;
  }

  /** Asks for a pause when the batch is full. */
  readonly onRow: RowHandler = {
    row: (bytes, view, start, end) => {
      const at = this.headerDue ? this.skipHeader(bytes, start) : start;
      if (at === end) return false;
      const cells = view.getInt16(at);
      if (cells === COPY_TRAILER) return false;
      if (cells !== this.columnCount) throw malformedRow();
      return this.groups.add(bytes, at, at + 2, end);
    },
    flush: () => this.groups.flush(),
  };

  finish(): Batch {
    return this.groups.finish();
  }

  private skipHeader(bytes: Buffer, start: number): number {
    if (!COPY_SIGNATURE.equals(bytes.subarray(start, start + COPY_SIGNATURE.length))) throw malformedRow();
    this.headerDue = false;
    return start + COPY_HEADER_BYTES + bytes.readUInt32BE(start + COPY_HEADER_BYTES - 4);
  }
}
