import { LIMITS, type Batch, type DescribedColumn, type QueryBasketError } from '@querybasket/core/dialect-kit';
import type { RowSink, WireColumn } from './driver.js';
import { unreadableReply, type ServerMessage } from '../errors.js';
import { RowDecoder, RowScanner } from '../values/rows.js';
import { toColumn, nativeOnWire } from '../values/types.js';

export interface ReplyOptions {
  batchRows?: number;
  /** Sees each result set begin, counted from 0, and may refuse it by throwing. Only the first is decoded. */
  onResult?(columns: DescribedColumn[], index: number, wire: readonly WireColumn[]): void;
}

export interface Result {
  columns: DescribedColumn[];
  batch: Batch;
}

/** What the server answers to one request. It holds at most one finished batch, and pauses the socket meanwhile. */
export class Reply implements RowSink {
  readonly errors: ServerMessage[] = [];
  pause: Promise<void> | undefined;
  /** Once set, rows are skipped. */
  failure: QueryBasketError | undefined;
  ended = false;
  private columns: DescribedColumn[] = [];
  private results = 0;
  private scanner: RowScanner | undefined;
  private decoder: RowDecoder | undefined;
  private ready: Batch | undefined;
  private resume: (() => void) | undefined;
  private wake: (() => void) | undefined;

  /** `stop` ends the request on the server, or the whole connection where nothing more can be read from it. */
  constructor(
    private readonly options: ReplyOptions,
    private readonly stop: (failure: QueryBasketError, connection: boolean) => void,
  ) {}

  begin(wire: readonly WireColumn[]): void {
    this.scanner = new RowScanner(wire);
    if (this.failure) return;
    try {
      const columns = wire.map((column) => toColumn(column.colName, nativeOnWire(column)));
      this.options.onResult?.(columns, this.results, wire);
      if (this.results++ > 0) return;
      this.columns = columns;
      this.decoder = new RowDecoder(wire, columns, this.options.batchRows ?? LIMITS.batchRows);
    } catch (error) {
      this.stop(unreadableReply(error), false);
    }
  }

  row(bytes: Buffer, start: number, hasNullMap: boolean): number {
    const end = this.scanner!.scan(bytes, start, hasNullMap);
    if (end < 0 || this.failure || this.results > 1) return end;
    try {
      this.ready = this.decoder!.add(bytes, this.scanner!);
    } catch (error) {
      this.stop(unreadableReply(error), false);
    }
    if (this.ready) {
      this.pause = new Promise((resolve) => (this.resume = resolve));
      this.wake?.();
    }
    return end;
  }

  broken(cause: unknown): void {
    // A cancelled reply may stop anywhere, and the server's acknowledgement follows it.
    if (!this.failure) this.stop(unreadableReply(cause), true);
  }

  fail(failure: QueryBasketError): void {
    this.failure ??= failure;
    this.take();
  }

  end(failure?: QueryBasketError): void {
    if (failure) this.fail(failure);
    this.ended = true;
    this.wake?.();
  }

  /** Undefined once the server has confirmed the last row. */
  async next(): Promise<Result | undefined> {
    while (!this.ready && !this.ended) await new Promise<void>((resolve) => (this.wake = resolve));
    if (this.failure && this.ended) throw this.failure;
    const batch = this.take() ?? this.decoder?.rest();
    return batch && { columns: this.columns, batch };
  }

  private take(): Batch | undefined {
    const { ready } = this;
    this.ready = this.pause = undefined;
    this.resume?.();
    return ready;
  }
}
