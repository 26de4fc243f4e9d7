import type { Database, DatabaseOptions, FullExecutor } from '@querybasket/core';
import { withDefaults } from '@querybasket/core/engine';
import { afterAll, beforeAll, it, onTestFinished } from 'vitest';
import { fixtureStatements } from './fixtures.js';
import type { Engine, Feature, Reader, Subject, Vocabulary } from './subject.js';

/** A subject's running engine, holding the fixed tables. What a test opens through it closes when the test ends. */
export class Harness {
  readonly subject: Subject;
  readonly vocabulary: Vocabulary;
  engine!: Engine;
  reader!: Reader;

  constructor(subject: Subject) {
    this.subject = subject;
    this.vocabulary = subject.vocabulary;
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
    return this.subject.lacks?.[feature] === undefined;
  }

  /** A test that is skipped, with the subject's reason, where the engine lacks the feature. */
  itWith(feature: Feature, title: string, test: () => Promise<void>): void {
    if (this.has(feature)) it(title, test);
    else it.skip(`${title} (${this.subject.lacks?.[feature]})`, test);
  }

  /** An unquoted name as the engine reports it. */
  name(name: string): string {
    return this.vocabulary.storedName?.(name) ?? name;
  }

  /** The option that ranges over a table's primary key, where the engine cannot find it alone. */
  primaryKey(): { key?: string } {
    return this.has('indexes') ? {} : { key: this.name('id') };
  }

  async execute(statements: readonly string[]): Promise<void> {
    for (const sql of statements) await this.reader.execute(sql);
  }

  async count(table: string): Promise<number> {
    return Number((await this.reader.read(`SELECT COUNT(*) FROM ${table}`))[0]?.[0]);
  }

  database(options?: DatabaseOptions): Database {
    return closedAfterTest(this.engine.database(options));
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
