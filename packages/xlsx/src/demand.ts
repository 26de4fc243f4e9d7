/**
 * Lets a stream's source run only while the stream's reader is waiting for a chunk. Node 20's CompressionStream applies
 * no back-pressure until it has queued 16,384 chunks, so behind a slow reader most of a file would sit in memory.
 */
export class Demand {
  private wanted = Promise.resolve(true);
  /** Set while the source is held. */
  private release: ((wanted: boolean) => void) | undefined;

  /** False once the reader has gone. */
  wait(): Promise<boolean> {
    return this.wanted;
  }

  async *read(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let starved: NodeJS.Immediate | undefined;
    for await (const chunk of stream) {
      clearImmediate(starved);
      if (!this.release) this.wanted = new Promise((resolve) => (this.release = resolve));
      let taken = false;
      try {
        yield chunk;
        taken = true;
      } finally {
        // A chunk that is already queued arrives before an immediate runs, and then the source stays held.
        if (taken) starved = setImmediate(() => this.answer(true));
        else this.answer(false);
      }
    }
  }

  private answer(wanted: boolean): void {
    this.release?.(wanted);
    this.release = undefined;
  }
}
