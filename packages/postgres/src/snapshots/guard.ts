import { hash } from 'node:crypto';
import type { Lexicon } from '@querybasket/core/dialect-kit';
import type { Channel } from '../protocol/channel.js';
import { explain, findExternalSource, listExpressions, listNodes } from '../catalog/explain.js';
import type { RowHandler } from '../protocol/frames.js';
import { textRow, type TextRow } from '../protocol/messages.js';
import type { Message } from '../protocol/wire.js';
import { LOCKED_RELATIONS } from './catalog-sql.js';
import { findDependencies } from './dependencies.js';
import { catalogChanged, outsideSnapshot } from './errors.js';
import { findNamesInFunctions, findNamesInQuery, type Names } from './names.js';
import { examineRelations, type Relation } from './relations.js';
import { resolveNames, type ObjectId } from './resolution.js';
import { findRoleFacts } from './roles.js';
import { findNewUniqueIndex } from './unique-indexes.js';
import { Watchlist } from './watchlist.js';

const REMEMBERED_QUERIES = 10_000;
const COMBINING_NODE = /Join|Nested Loop|Group|Aggregate|Unique/;

/**
 * A snapshot fixes rows, but each statement is planned with the latest catalog. The guard locks the relations that a
 * query reads, and checks everything else that it depends on before and after each statement. Each connection has
 * its own, and compares with the snapshot itself, so one that joins late misses nothing.
 */
export class Guard {
  private readonly watchlist: Watchlist;
  /**
   * The relations that are locked and examined. The value is undefined for an index that is older than the snapshot.
   */
  private readonly relations = new Map<string, Relation | undefined>();
  private readonly definers = new Set<string>();
  private asksAboutRoles = false;
  /** A query joins or groups rows, where the planner takes short cuts for unique keys. */
  private combinesRows = false;
  private newUniqueIndex: string | undefined;
  /** By a query's hash, what it reads outside the snapshot. A reader is often guarded again for the same query. */
  private readonly queries = new Map<string, string | undefined>();

  /** `singleStatement` allows sources outside the snapshot, because one statement reads them only once. */
  constructor(
    private readonly channel: Channel,
    private readonly lexicon: Lexicon,
    searchPath: string,
    private readonly singleStatement = false,
  ) {
    this.watchlist = new Watchlist(searchPath);
  }

  /**
   * Planning a query takes ACCESS SHARE on every table that it reads, through views, policies and partitions, and needs
   * no privilege beyond the query's own. The locks last until the transaction ends.
   */
  async protect(sql: string): Promise<void> {
    const key = hash('sha256', sql);
    if (this.queries.has(key)) await this.track();
    else this.remember(key, await this.trackPlan(sql));
    await this.check();
    this.refuse(this.queries.get(key));
  }

  /** No query has been named yet. */
  get idle(): boolean {
    return this.queries.size === 0;
  }

  /** For a statement with parameters, which cannot be planned without them. Its first run takes its locks. */
  async protectStatement(sql: string): Promise<void> {
    const key = hash('sha256', sql);
    if (!this.queries.has(key)) this.remember(key, await this.track(findNamesInQuery(sql, [], this.lexicon)));
    this.refuse(this.queries.get(key));
  }

  /**
   * Runs one statement between two checks, in one round trip. The first keeps wrong rows from the caller. The second
   * finds a change made meanwhile, and any relation that the statement read for the first time.
   */
  async *exchange(messages: readonly Buffer[], onRow: RowHandler): AsyncGenerator<Message, void> {
    const { watchlist } = this;
    const STATEMENT = 1;
    let finished = 0;
    let answer: TextRow = [];
    const routed: RowHandler = {
      row: (bytes, view, start, end) =>
        finished === STATEMENT ? onRow.row(bytes, view, start, end) : ((answer = textRow(bytes, start)), false),
      flush: () => onRow.flush(),
    };
    const checked = [...watchlist.question(false), ...messages, ...watchlist.question(true)];
    for await (const message of this.channel.exchange(checked, routed)) {
      if (finished === STATEMENT) yield message;
      if (message.name === 'commandComplete' && ++finished === STATEMENT) watchlist.readAnswer(answer);
    }
    if (watchlist.readAnswer(answer) === this.relations.size) return;
    const known = new Set(this.relations.keys());
    const indirect = await this.track();
    await this.check();
    // A foreign partition is locked by planning questions too, and `protect` has seen whether the query reads it.
    const reached = [...this.relations.values()].find((it) => it && !known.has(it.oid) && isExternal(it) && !it.child);
    this.refuse(reached ? describe(reached) : indirect);
  }

  private remember(key: string, external: string | undefined): void {
    if (this.queries.size === REMEMBERED_QUERIES) this.queries.clear();
    this.queries.set(key, external);
  }

  /** Gives what the query reads outside the snapshot. */
  private async trackPlan(sql: string): Promise<string | undefined> {
    const nodes = listNodes(await explain(this.channel, sql));
    this.combinesRows ||= nodes.some((node) => COMBINING_NODE.test(node['Node Type']));
    const indirect = await this.track(findNamesInQuery(sql, listExpressions(nodes), this.lexicon));
    const scanned = new Set(nodes.map((node) => node['Relation Name']));
    const sequence = [...this.relations.values()].find((it) => it?.type === 'sequence' && scanned.has(it.bareName));
    return nodes.map(findExternalSource).find(Boolean) ?? (sequence ? describe(sequence) : indirect);
  }

  private async check(): Promise<void> {
    this.watchlist.readAnswer((await this.channel.collect(this.watchlist.question(false)))[0]!);
    if (this.combinesRows && this.newUniqueIndex)
      throw catalogChanged(`unique index ${this.newUniqueIndex} was created`);
  }

  /**
   * Examines newly locked relations, and watches all that they and the `query` depend on. Gives a source outside the
   * snapshot that a function among those reads.
   */
  private async track(query?: Names): Promise<string | undefined> {
    const { channel, watchlist } = this;
    const followed = new Set<string>();
    const found = new Map<string, Relation | undefined>();
    /** Tables in the bodies of functions. */
    const named: string[] = [];
    let names = query;
    let external: string | undefined;
    let locked: string[] | undefined;
    do {
      const { objects = [], facts = [], tables = [] } = names ? await resolveNames(channel, names) : {};
      this.asksAboutRoles ||= names?.calls.has('pg_has_role') ?? false;
      watchlist.addFacts(facts);
      // Parsing takes the lock, and needs no privilege on the table.
      for (const name of tables) await channel.describe(`SELECT FROM ${name}`);
      named.push(...tables);

      if (!locked || tables.length > 0) locked = (await channel.query(LOCKED_RELATIONS)).flat();
      const fresh = locked.filter((oid) => !this.relations.has(oid) && !found.has(oid));
      const relations = await examineRelations(channel, fresh, locked);
      for (const oid of fresh) found.set(oid, undefined);
      for (const relation of relations) found.set(relation.oid, relation);

      const newIndexes = relations.filter(({ type }) => type === 'index').map(({ oid }) => oid);
      this.newUniqueIndex ??= await findNewUniqueIndex(channel, newIndexes, locked);
      // A join that a unique key makes needless leaves no trace in the plan.
      this.combinesRows ||= names?.words.has('join') || relations.some(({ type }) => type === 'view');

      const roots = [...objects, ...relations.map(({ oid }): ObjectId => ['pg_class', oid])];
      if (!names && roots.length === 0) break;
      const { rows, functions } = await findDependencies(channel, roots, locked);
      watchlist.addRows(rows);
      const unseen = functions.filter(({ oid }) => !followed.has(oid));
      for (const { oid, definer, remote, label } of unseen) {
        followed.add(oid);
        if (definer) this.definers.add(definer);
        if (remote) external ??= `another connection through the ${label}`;
      }
      names = findNamesInFunctions(unseen);
    } while (names);
    if (query || found.size > 0) await this.watchRoles([...this.relations.values(), ...found.values()]);
    // Recorded last, so that a cancelled call leaves no relation half examined.
    for (const [oid, relation] of found) this.relations.set(oid, relation);
    const outside = [...this.relations.values()].find((it) => it && isExternal(it) && named.includes(it.name));
    return outside ? describe(outside) : external;
  }

  private async watchRoles(relations: readonly (Relation | undefined)[]): Promise<void> {
    if (!this.asksAboutRoles && !relations.some((it) => it?.secured)) return;
    const oids = relations.flatMap((it) => (it?.secured || it?.type === 'view' ? [it.oid] : []));
    this.watchlist.addFacts(await findRoleFacts(this.channel, oids, this.definers, this.asksAboutRoles));
  }

  private refuse(external: string | undefined): void {
    if (external !== undefined && !this.singleStatement) throw outsideSnapshot(external);
  }
}

const isExternal = ({ type }: Relation): boolean => ['foreign table', 'distributed table', 'sequence'].includes(type);
const describe = ({ type, name }: Relation): string => `the ${type} ${name}`;
