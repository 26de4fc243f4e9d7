// Detects a change to an object between the start of a snapshot and the first lock on that object. InnoDB itself
// detects only a rebuilt table. It reads a renamed table, or an exchanged or dropped partition, without an error.
import type { Routine } from './dependencies.js';
import type { Server } from '../connect/server.js';
import { isTable, type Relation } from '../catalog/sources.js';
import { quoteText } from '../sql/syntax.js';

/** The statements that can put another object under a name, or change one in place. */
const COUNTERS = {
  alter: ['Com_alter_table'],
  rename: ['Com_rename_table'],
  view: ['Com_create_view'],
  routine: ['Com_create_function', 'Com_create_procedure'],
};
/** File times lag the server's clock by a tick. */
const TICK_SECONDS = 0.1;

/** How many of those statements the whole server had begun, and when. Any account may ask. */
export interface CatalogMark {
  counts: Record<keyof typeof COUNTERS, string>;
  epochSeconds: number;
}

/** The kinds of statement that have run since a mark. */
type Moved = Record<keyof typeof COUNTERS, boolean>;

export async function markCatalog({ channel }: Server): Promise<CatalogMark> {
  const names = Object.values(COUNTERS).flat().map(quoteText).join(', ');
  const status = new Map(await channel.query<[string, string]>(`SHOW GLOBAL STATUS WHERE Variable_name IN (${names})`));
  const counts = Object.entries(COUNTERS).map(([kind, own]) => [kind, own.map((name) => status.get(name)).join()]);
  const [[now] = []] = await channel.query('SELECT @@timestamp');
  return { counts: Object.fromEntries(counts) as CatalogMark['counts'], epochSeconds: Number(now) };
}

/** The first of these objects, all locked by now, that cannot be shown to be as it was at the mark. */
export async function findChanged(
  server: Server,
  mark: CatalogMark,
  objects: readonly (Relation | Routine)[],
): Promise<Relation | Routine | undefined> {
  if (objects.length === 0) return undefined;
  const { counts } = await markCatalog(server);
  const kinds = Object.keys(counts) as (keyof Moved)[];
  const moved = Object.fromEntries(kinds.map((kind) => [kind, counts[kind] !== mark.counts[kind]])) as Moved;
  for (const object of objects) {
    if (moved.alter && object.kind === 'table' && (await mayBeExchanged(server, object))) return object;
    const changed = server.flavour.catalogInSnapshot
      ? await differsFromPresent(server, object, moved)
      : await isNewerThan(server, object, moved, mark);
    if (changed) return object;
  }
  return undefined;
}

function listColumns(table: string): string {
  return `(SELECT CONCAT(COUNT(*), '/', SUM(CRC32(CONCAT_WS('/', ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE))))
    FROM information_schema.COLUMNS WHERE ${table})`;
}

/** Whether a table of this one's schema, and with the same columns, meets a condition. It may be the table itself. */
async function hasTableWithSameColumns({ channel }: Server, { name }: Relation, condition: string): Promise<boolean> {
  const candidates = await channel.query<[string]>(`
    SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ${quoteText(name[0])} AND ${condition}`);
  for (const [other] of candidates) {
    const [[alike] = []] = await channel.query(
      `SELECT ${listColumns(isTable(name))} = ${listColumns(isTable([name[0], other]))}`,
    );
    if (alike === '1') return true;
  }
  return false;
}

/** EXCHANGE PARTITION leaves no trace on either table, so any ALTER TABLE may have been one. */
function mayBeExchanged(server: Server, table: Relation): Promise<boolean> {
  return hasTableWithSameColumns(server, table, "CREATE_OPTIONS LIKE '%partitioned%'");
}

/** MariaDB's catalog shows the present. A table's CREATE_TIME is when its definition was last written or renamed. */
async function isNewerThan(
  { channel }: Server,
  object: Relation | Routine,
  moved: Moved,
  { epochSeconds }: CatalogMark,
): Promise<boolean> {
  // A view has no time.
  if (object.kind === 'view') return moved.view || moved.rename;
  const isRelation = 'engine' in object;
  const from = isRelation ? `TABLES WHERE ${isTable(object.name)}` : `ROUTINES WHERE ${isRoutine(object)}`;
  const [[written] = []] = await channel.query(`SET STATEMENT time_zone = '+00:00' FOR
    SELECT UNIX_TIMESTAMP(${isRelation ? 'CREATE_TIME' : 'CREATED'}) FROM information_schema.${from}`);
  // Times are whole seconds, so within the second of the mark only the counters can tell.
  const suspect = isRelation ? moved.alter || moved.rename : moved.routine;
  return Number(written) > epochSeconds || (suspect && Number(written) >= Math.floor(epochSeconds - TICK_SECONDS));
}

/** MySQL's catalog is read in the snapshot like any table, so another connection shows what has changed. */
async function differsFromPresent(server: Server, object: Relation | Routine, moved: Moved): Promise<boolean> {
  const isRelation = 'engine' in object;
  const suspect = isRelation ? moved.alter || moved.rename || (object.kind === 'view' && moved.view) : moved.routine;
  if (!suspect) return false;
  const table = isTable(object.name);
  const sql = isRelation
    ? `SELECT UNIX_TIMESTAMP(CREATE_TIME), ENGINE, ${listColumns(table)},
        (SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE ${table}) FROM information_schema.TABLES WHERE ${table}`
    : `SELECT ROUTINE_DEFINITION, UNIX_TIMESTAMP(CREATED) FROM information_schema.ROUTINES WHERE ${isRoutine(object)}`;
  const then = await server.channel.query(sql);
  if (JSON.stringify(then) !== JSON.stringify(await server.queryOnNewConnection(sql))) return true;
  if (object.kind !== 'table') return false;
  // A rename keeps CREATE_TIME, so it cannot tell apart two tables that were made alike in one second.
  const sameSecond = `UNIX_TIMESTAMP(CREATE_TIME) = ${Number(then[0]?.[0] ?? 0)}`;
  return hasTableWithSameColumns(server, object, `${sameSecond} AND TABLE_NAME <> ${quoteText(object.name[1])}`);
}

function isRoutine({ kind, name }: Routine): string {
  return `ROUTINE_TYPE = '${kind}' AND ROUTINE_SCHEMA = ${quoteText(name[0])} AND ROUTINE_NAME = ${quoteText(name[1])}`;
}
