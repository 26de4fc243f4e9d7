import type { LocalReader } from './local-reader.js';

/** Long enough for a loop over pages to log in once, and too short to delay an exit or to go stale. */
const LINGER_MS = 250;

/** Keeps one idle connection open for a moment, as logging in costs more than most short questions. */
export class Lingering {
  private kept: { reader: LocalReader; timer: NodeJS.Timeout } | undefined;

  /** False where the caller must close it. */
  keep(reader: LocalReader, milliseconds = LINGER_MS): boolean {
    if (this.kept || !reader.executor.usable()) return false;
    this.kept = { reader, timer: setTimeout(() => void this.close(), milliseconds).unref() };
    return true;
  }

  async take(): Promise<LocalReader | undefined> {
    if (!this.kept?.reader.executor.usable()) await this.close();
    return this.release();
  }

  async close(): Promise<void> {
    await this.release()?.close();
  }

  private release(): LocalReader | undefined {
    const { reader, timer } = this.kept ?? {};
    clearTimeout(timer);
    this.kept = undefined;
    return reader;
  }
}
