import { malformedReply, serverError } from '../errors.js';
import { Cursor, parseFault, parseField, isEndOfRows, parseOutcome, type Field, type Outcome } from './packets.js';
import type { Wire } from './wire.js';

export interface Prepared {
  id: number;
  parameterCount: number;
  fields: Field[];
}

export interface RowHandler {
  /** Receives one binary row in place. Returns true to pause reading. */
  row(bytes: Buffer, start: number, end: number): boolean;
  /** The bytes of the rows so far are about to be overwritten. */
  flush(): void;
}

const REQUEST_FOR_FILE = 0xfb;

/** The server's answer to one command. It knows how much of it is still to come. */
export class Reply {
  /** Undefined until a result has ended, and after an error. */
  outcome: Outcome | undefined;
  private due: 'result' | 'rows' | 'nothing' = 'result';

  constructor(
    private readonly wire: Wire,
    private readonly extendedMetadata: boolean,
  ) {}

  get complete(): boolean {
    return this.due === 'nothing';
  }

  async prepared(): Promise<Prepared> {
    const cursor = new Cursor(await this.packet(), 1);
    const [id, columnCount, parameterCount] = [cursor.integer(4), cursor.integer(2), cursor.integer(2)];
    await this.fields(parameterCount);
    const fields = await this.fields(columnCount);
    this.due = 'nothing';
    return { id, parameterCount, fields };
  }

  /** Moves to the next result set, past any rows left in this one. */
  async nextResult(): Promise<Field[] | undefined> {
    while (this.due === 'rows') await this.row();
    while (this.due === 'result') {
      const packet = await this.packet();
      if (packet[0] === REQUEST_FOR_FILE) this.refuse();
      if (packet[0] !== 0) {
        const fields = await this.fields(new Cursor(packet).length());
        this.due = 'rows';
        return fields;
      }
      this.endResult(packet);
    }
    return undefined;
  }

  async row(): Promise<Buffer | undefined> {
    const packet = await this.packet();
    if (!isEndOfRows(packet)) return packet;
    this.endResult(packet);
    return undefined;
  }

  /** Gives true at a pause, and false once the server has confirmed the last row. */
  async binaryRows(onRow: RowHandler): Promise<boolean> {
    const { wire } = this;
    for (;;) {
      const stop = this.bufferedRows(onRow);
      onRow.flush();
      if (stop === 'pause') return true;
      if (stop === 'end') break;
      await wire.fill();
    }
    const packet = this.checked(wire.bytes.subarray(wire.start, wire.end));
    if (!isEndOfRows(packet)) this.refuse();
    this.endResult(packet);
    return false;
  }

  async drain(): Promise<void> {
    while (!this.complete) await this.nextResult();
  }

  private bufferedRows(onRow: RowHandler): 'pause' | 'end' | 'empty' {
    const { wire } = this;
    while (wire.next()) {
      if (wire.bytes[wire.start] !== 0) return 'end';
      if (onRow.row(wire.bytes, wire.start, wire.end)) return 'pause';
    }
    return 'empty';
  }

  private async fields(count: number): Promise<Field[]> {
    const fields: Field[] = [];
    while (fields.length < count) fields.push(parseField(await this.packet(), this.extendedMetadata));
    if (count > 0 && !isEndOfRows(await this.packet())) this.refuse();
    return fields;
  }

  private async packet(): Promise<Buffer> {
    return this.checked(await this.wire.packet());
  }

  private checked(packet: Buffer): Buffer {
    const fault = parseFault(packet);
    if (!fault) return packet;
    this.due = 'nothing';
    this.outcome = undefined;
    throw serverError(fault);
  }

  private endResult(packet: Buffer): void {
    this.outcome = parseOutcome(packet);
    this.due = this.outcome.moreResults ? 'result' : 'nothing';
  }

  private refuse(): never {
    const error = malformedReply();
    this.wire.close(error);
    throw error;
  }
}
