import type { PageOutcome, RunPlan, Sink, SinkPage } from '../contracts/run.js';
import type { Batch } from '../contracts/values.js';
import { fromPlainError, isTransient, toPlainError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { batchBytes } from '../values/index.js';
import { Changes } from '../waiting.js';

interface PageBuffer {
  batches: Batch[];
  bytes: number;
  complete: boolean;
  yielded: boolean;
}

/** Puts the batches of pages that are read at once into page order, in bounded memory. */
export class OrderedSink implements Sink<void> {
  readonly inOrder = true;
  private onOpen!: (plan: RunPlan) => void;
  readonly opened: Promise<RunPlan> = new Promise((resolve) => (this.onOpen = resolve));
  /** By page index, which may have gaps. */
  private readonly positions = new Map<number, number>();
  private readonly buffers = new Map<number, PageBuffer>();
  private readonly changes = new Changes();
  private current = 0;

  async open(plan: RunPlan): Promise<void> {
    plan.datasets[0]!.basket.pages.forEach(({ index }, position) => this.positions.set(index, position));
    this.onOpen(plan);
  }

  /** Returns only once the page's turn has come, so that no reader runs more than a page ahead. */
  async write({ index, batches, signal }: SinkPage): Promise<PageOutcome> {
    const position = this.positions.get(index)!;
    const buffer: PageBuffer = { batches: [], bytes: 0, complete: false, yielded: false };
    this.buffers.set(position, buffer);
    try {
      for await (const batch of batches()) {
        buffer.batches.push(batch);
        buffer.bytes += batchBytes(batch);
        this.changes.notify();
        await this.changes.until(() => buffer.bytes < LIMITS.readAheadBytes, signal);
      }
    } catch (error) {
      this.buffers.delete(position);
      // Another attempt would repeat the rows that the caller already has.
      throw buffer.yielded && isTransient(error)
        ? fromPlainError({ ...toPlainError(error), transient: false }, error)
        : error;
    }
    buffer.complete = true;
    this.changes.notify();
    await this.changes.until(() => this.current >= position, signal);
    return {};
  }

  async finish(): Promise<void> {}

  async abort(): Promise<void> {}

  async *drain(signal: AbortSignal): AsyncGenerator<Batch, void> {
    while (this.current < this.positions.size) {
      await this.changes.until(() => this.canAdvance(), signal);
      // Asked again, as a failed attempt may have taken its buffer away meanwhile.
      if (!this.canAdvance()) continue;
      const buffer = this.buffers.get(this.current)!;
      const batch = buffer.batches.shift();
      if (batch) {
        buffer.bytes -= batchBytes(batch);
        buffer.yielded = true;
      } else {
        this.buffers.delete(this.current++);
      }
      this.changes.notify();
      if (batch) yield batch;
    }
  }

  private canAdvance(): boolean {
    const buffer = this.buffers.get(this.current);
    return buffer !== undefined && (buffer.complete || buffer.batches.length > 0);
  }
}
