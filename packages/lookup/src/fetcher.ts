import { QueryBasketError, valueReader, type Parameter } from '@querybasket/core/dialect-kit';
import type { Batching } from './batching.js';
import { isFaultOfInput } from './errors.js';
import type { Field } from './fields.js';
import { LOOKUP_LIMITS } from './limits.js';
import { isRejection, type Link, type Piece } from './link.js';
import type { LookupSummary } from './options.js';
import type { Plan } from './plan.js';
import { toFields, readRows, estimateBytes, type Result } from './results.js';

/** A result, with the rest of it where it is too large to hold. The connection is busy until `rest` ends. */
export type Answer = Result & { rest?: AsyncGenerator<Result, void> };

/** Runs the statement, for as many sets of parameters at once as has proved to work. */
export class Fetcher {
  /** How many sets `together` should next be given. */
  size: number;
  private ceiling: number;
  private latest = { sets: 0, sql: '' };

  constructor(
    private readonly link: Link,
    private readonly plan: Plan,
    private readonly summary: LookupSummary,
    batchSize: number,
  ) {
    const { batching } = plan;
    if (typeof batching === 'string') summary.unbatchedReason = batching;
    this.size = this.ceiling = typeof batching === 'string' ? 1 : Math.min(batchSize, batching.maxSets);
  }

  async alone(parameters: readonly Parameter[]): Promise<Answer> {
    const { link, plan } = this;
    if (plan.retriable) return link.retrying(() => this.runAlone(parameters));
    // Nothing has been sent yet, so waiting for a connection is safe.
    await link.retrying(() => link.ask(() => Promise.resolve()));
    return this.runAlone(parameters).catch((error: unknown) => {
      if (!(error instanceof QueryBasketError) || error.code !== 'CONNECTION_LOST') throw error;
      const remedy =
        'Check whether the statement took effect for this input. It took effect for all earlier inputs, and for no later ones.';
      throw new QueryBasketError(error.code, error.message, { remedy, cause: error });
    });
  }

  /** A result for each set. Undefined where they failed together or gave too much: `size` is then smaller. */
  async together(sets: readonly (readonly Parameter[])[]): Promise<Result[] | undefined> {
    let results: Result[] | undefined;
    try {
      results = await this.link.retrying(() => this.runTogether(sets));
    } catch (error) {
      if (!isRejection(error)) throw error;
      // Finding the limit again would take as long each time.
      if (error.code === 'TIMEOUT' || !isFaultOfInput(error)) this.ceiling = Math.ceil(sets.length / 2);
    }
    if (!results) this.size = Math.min(this.ceiling, Math.ceil(sets.length / 2));
    return results;
  }

  private async runAlone(parameters: readonly Parameter[]): Promise<Answer> {
    const answer: Answer = { fields: this.plan.fields ?? [], rows: [], bytes: 0 };
    const results = this.collectResults(this.run(this.plan.sql, parameters));
    for (let next = await results.next(); !next.done; next = await results.next()) {
      const { fields, rows, bytes } = next.value;
      Object.assign(answer, { fields, rows: answer.rows.concat(rows), bytes: answer.bytes + bytes });
      if (answer.bytes > LOOKUP_LIMITS.resultBytes) return { ...answer, rest: results };
    }
    this.grow(answer.bytes);
    return answer;
  }

  private async *collectResults(pieces: AsyncIterable<Piece>): AsyncGenerator<Result, void> {
    for await (const piece of pieces)
      yield { fields: this.fieldsIn(piece), rows: readRows(piece), bytes: estimateBytes(piece) };
  }

  private fieldsIn(piece: Piece): readonly Field[] {
    const { fields, sql } = this.plan;
    const planned = fields?.length === piece.columns.length ? fields : undefined;
    if (planned && this.hasPlannedTypes(piece, 0)) return planned;
    // An engine that takes a type from the values has only guessed where all are NULL.
    return (planned ?? toFields(piece.columns, sql)).map(({ name }, at) => ({
      name,
      type: isBlank(piece, at) ? undefined : piece.columns[at]!.type,
    }));
  }

  private async runTogether(sets: readonly (readonly Parameter[])[]): Promise<Result[] | undefined> {
    const batching = this.plan.batching as Batching;
    if (this.latest.sets !== sets.length) this.latest = { sets: sets.length, sql: batching.sql(sets.length) };
    const fields = this.plan.fields!;
    const first = batching.ranked ? 2 : 1;
    const results = sets.map((): Result => ({ fields, rows: [], bytes: 0 }));
    let total = 0;
    for await (const piece of this.run(this.latest.sql, batching.bind(sets))) {
      const bytes = estimateBytes(piece);
      if ((total += bytes) > LOOKUP_LIMITS.resultBytes) return undefined;
      if (!this.hasPlannedTypes(piece, first)) {
        this.summary.unbatchedReason = "a batch would change a column's type";
        this.ceiling = 1;
        return undefined;
      }
      const [readSet, readRank] = piece.batch.vectors.slice(0, first).map(valueReader);
      const rowBytes = Math.ceil(bytes / piece.batch.rowCount);
      readRows(piece, first, first + fields.length).forEach((row, at) => {
        const result = results[Number(readSet!(at))]!;
        // Growing an empty array reserves room for many rows, and most results have one.
        if (!readRank && result.rows.length === 0) result.rows = [row];
        else result.rows[readRank ? Number(readRank(at)) - 1 : result.rows.length] = row;
        result.bytes += rowBytes;
      });
    }
    this.grow(total);
    return results;
  }

  private hasPlannedTypes(piece: Piece, first: number): boolean {
    return this.plan.fields!.every(
      ({ type }, at) => piece.columns[first + at]?.type === type || isBlank(piece, first + at),
    );
  }

  private grow(bytes: number): void {
    if (bytes < LOOKUP_LIMITS.resultBytes / 4) this.size = Math.min(this.ceiling, this.size * 2);
  }

  private run(sql: string, parameters: readonly Parameter[]): AsyncIterable<Piece> {
    this.summary.statements++;
    return this.link.run(sql, parameters, this.plan.unbound);
  }
}

function isBlank({ batch }: Piece, column: number): boolean {
  return batch.vectors[column]?.nullCount === batch.rowCount;
}
