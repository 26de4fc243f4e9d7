import { createDatabase, type Database, type DatabaseOptions, type FullExecutor } from '@querybasket/core';
import { withDefaults } from '@querybasket/core/engine';
import { afterAll, beforeAll, it, onTestFinished } from 'vitest';
import { fixtureStatements } from './fixtures.js';
import { standardSql } from './standard-sql.js';
import type { Engine, Feature, Reader, Subject, Vocabulary } from './subject.js';

/** What each feature is built on. */
const PREREQUISITES: Partial<Record<Feature, Feature>> = {
  indexes: 'catalog',
  physicalPages: 'catalog',
  sharedSnapshots: 'snapshots',
  interrupts: 'sessions',
  readOnlyConnections: 'statements',
  writing: 'statements',
  lists: 'writing',
};

/** A subject's running engine, holding the fixed tables. What a test opens through it closes when the test ends. */
export class Harness {
  readonly subject: Subject;
  readonly vocabulary: Vocabulary;
  engine!: Engine;
  reader!: Reader;

  constructor(subject: Subject) {
    this.subject = subject;
    this.vocabulary = subject.vocabulary ?? standardSql;
    beforeAll(async () => {
      this.engine = await subject.start();
      this.reader = await this.engine.connect();
      await this.execute(fixtureStatements(this.vocabulary));
    });
    afterAll(async () => {
      try {
        await this.reader?.close();
      } finally {
        await this.engine?.stop();
      }
    });
  }

  has(feature: Feature): boolean {
    return this.explainLack(feature) === undefined;
  }

  private explainLack(feature: Feature): string | undefined {
    const { lacks, claims } = this.subject;
    const unclaimed = claims?.includes(feature) === false ? `it does not claim '${feature}'` : undefined;
    const prerequisite = PREREQUISITES[feature];
    return lacks?.[feature] ?? unclaimed ?? (prerequisite && this.explainLack(prerequisite));
  }

  /** A test that is skipped, with the subject's reason, where the engine lacks the feature. */
  itWith(feature: Feature, title: string, test?: () => Promise<void>): void {
    if (this.has(feature)) it(title, test);
    else it.skip(`${title} (${this.explainLack(feature)})`, test);
  }

  /** An unquoted name as the engine reports it. */
  name(name: string): string {
    return this.vocabulary.storedName?.(name) ?? name;
  }

  /** The option that ranges over a table's primary key, where the engine cannot find it alone. */
  primaryKey(): { key?: string } {
    return this.has('indexes') ? {} : { key: this.name('id') };
  }

  /** The option that lets pages be read, where the engine has no snapshots. */
  paging(): { consistency?: 'page' } {
    return this.has('snapshots') ? {} : { consistency: 'page' };
  }

  /** The values of the `threads` option that are worth testing. */
  threadModes(): boolean[] {
    if (this.has('threads')) return [false, true];
    this.itWith('threads', 'does the same on threads');
    return [false];
  }

  async execute(statements: readonly string[]): Promise<void> {
    for (const sql of statements) await this.reader.execute(sql);
  }

  async count(table: string): Promise<number> {
    return Number((await this.reader.read(`SELECT COUNT(*) FROM ${table}`))[0]?.[0]);
  }

  database(options?: DatabaseOptions): Database {
    const { engine } = this;
    return closedAfterTest(engine.database?.(options) ?? createDatabase(engine.dialect, engine.connection, options));
  }

  async connect(): Promise<Reader> {
    return closedAfterTest(await this.engine.connect());
  }

  async executor(writable = false): Promise<FullExecutor> {
    return closedAfterTest(
      withDefaults(await this.engine.dialect.open(this.engine.connection, { session: {}, writable })),
    );
  }
}

function closedAfterTest<Resource extends { close(): Promise<void> }>(resource: Resource): Resource {
  onTestFinished(() => resource.close());
  return resource;
}
