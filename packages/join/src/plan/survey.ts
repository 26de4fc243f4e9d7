import {
  hasCode,
  QueryBasketError,
  quoteTable,
  textReader,
  type ColumnType,
  type DescribedColumn,
  type FullExecutor,
  type Syntax,
} from '@querybasket/core/dialect-kit';
import { findEngine, type Engine } from '../engines.js';
import { findTable, invalidLayout, type Layout, type TableLayout } from '../layout/layout.js';
import { getDatabase, together, withExecutor, type Context } from '../nodes.js';
import { closest, type NamedTable } from '../query/bind.js';
import { newField, type Field, type TextRule } from '../query/expression.js';
import type { FromItem } from '../query/parse.js';
import { unsupported } from '../query/refusal.js';
import { describeCollation, ruleOfColumn, sharedRule } from '../query/text.js';
import { commonType, isDecimal, isFloat, isInteger, getKind } from '../query/types.js';
import { assertNotSwitching } from './unfinished.js';

export interface Site {
  name: string;
  dialect: string;
  syntax: Syntax;
  engine: Engine;
}

export interface Shard {
  site: Site;
  /** Quoted. */
  table: string;
  /** As the node spells it, without quotes. */
  name: string;
  /** See `Engine.tableVersion`. */
  version?: string;
  columns: DescribedColumn[];
  /** Columns that are typed as text only because they have no value to infer a type from. */
  blank?: DescribedColumn[];
}

export function surveySite(context: Context, name: string): Promise<Site> {
  const database = getDatabase(context, name);
  return withExecutor(context, name, ({ syntax }) =>
    Promise.resolve({ name, dialect: database.dialect, syntax, engine: findEngine(database) }),
  );
}

export async function readTableVersion(
  executor: FullExecutor,
  engine: Engine,
  table: string,
): Promise<string | undefined> {
  const sql = engine.tableVersion?.(executor.syntax.literal({ type: 'text', text: table }));
  let text: string | undefined;
  for await (const { batch } of sql === undefined ? [] : executor.statements.run(sql, [])) {
    if (batch.rowCount > 0) text = textReader(batch.vectors[0]!)(0) ?? undefined;
  }
  return text;
}

/** A table of the query, with what each of its nodes says of it. */
export class SurveyedTable implements NamedTable {
  readonly columns: string[];
  private readonly fields = new Map<string, Field>();
  private readonly names = new Map<Field, string>();

  constructor(
    readonly alias: string,
    readonly place: number,
    readonly layout: TableLayout & { name: string },
    readonly shards: readonly Shard[],
    private readonly options: { exactText?: boolean; warn(message: string): void },
  ) {
    this.columns = shards[0]!.columns.map(({ name }) => name);
  }

  /** The table's name, with its alias where that says more. */
  get label(): string {
    const { name } = this.layout;
    return name.toLowerCase().split('.').at(-1) === this.alias.toLowerCase() ? name : `${name} ${this.alias}`;
  }

  /** Made on demand, so that shards may differ in columns that the query leaves alone. */
  field(column: string): Field {
    const field = this.fields.get(column) ?? this.createField(column);
    this.fields.set(column, field);
    this.names.set(field, column);
    return field;
  }

  keyColumns(): string[] {
    return (this.layout.key ?? []).map((name) => {
      const [column, other] = closest(this.columns, name, String);
      if (column !== undefined && other === undefined) return column;
      throw invalidLayout(`tables.${this.layout.name}.key: "${name}" is not one of ${this.columns.join(', ')}`);
    });
  }

  getColumn(shard: Shard, field: Field): DescribedColumn {
    return this.described(shard, this.names.get(field)!);
  }

  private described({ columns, site }: Shard, name: string): DescribedColumn {
    const [column, other] = closest(columns, name, (each) => each.name);
    if (column && !other) return column;
    throw new QueryBasketError('UNKNOWN_COLUMN', `${this.layout.name} has no column "${name}" on ${site.name}.`, {
      remedy: 'Give the table the same columns on all of its nodes.',
    });
  }

  private createField(name: string): Field {
    const label = `${this.layout.name}.${name}`;
    const all = this.shards.map((shard): Declared => {
      const column = this.described(shard, name);
      return { site: shard.site, column, blank: shard.blank?.includes(column) };
    });
    const type = shardsType(label, all);
    const dialects = [...new Set(all.map(({ site }) => site.dialect))];
    const declarations = all.map(({ column }) => `${column.type} ${column.native} ${column.collation?.name}`);
    const alike = dialects.length === 1 && new Set(declarations).size === 1;
    return newField({
      label,
      type,
      table: this.place,
      dialects,
      text: type === 'text' ? this.chooseTextRule(label, all) : undefined,
      like: alike ? { dialect: dialects[0]!, column: all[0]!.column } : undefined,
    });
  }

  private chooseTextRule(label: string, all: readonly Declared[]): TextRule {
    const rules = all.map(({ site, column }) => ruleOfColumn(site, column));
    const rule = sharedRule(rules);
    if (this.options.exactText) return rule.equality === 'loose' ? { equality: 'exact' } : rule;
    const loose = rules.find(({ equality }) => equality === 'loose');
    if (loose && rule.equality !== 'loose') {
      this.options.warn(
        `${label} is compared exactly, as its shards disagree: only some have ${describeCollation(loose.collation)}.`,
      );
    }
    return rule;
  }
}

interface Declared {
  site: Site;
  column: DescribedColumn;
  blank?: boolean;
}

export async function surveyTables(
  context: Context,
  layout: Layout,
  from: readonly FromItem[],
  options: ConstructorParameters<typeof SurveyedTable>[4],
): Promise<SurveyedTable[]> {
  const layouts = from.map(({ table }) => findTable(layout, table));
  const nodes = [...new Set(layouts.flatMap((table) => table.nodes))];
  for (const table of layouts) await assertNotSwitching(context, table);
  const found = await together(context, nodes, async (node, context) => {
    const site = await surveySite(context, node);
    return withExecutor(context, node, async (executor) => {
      const shards: (Shard | undefined)[] = [];
      for (const { name, nodes } of layouts) {
        const shard = nodes.includes(node) ? await describeTable(executor, name) : undefined;
        shards.push(shard && { site, ...shard, version: await readTableVersion(executor, site.engine, shard.name) });
      }
      return shards;
    });
  });
  const tables: SurveyedTable[] = [];
  for (const [at, table] of layouts.entries()) {
    const shards = table.nodes.map((node) => found[nodes.indexOf(node)]![at]!);
    for (const shard of shards) shard.blank = await blankColumns(context, shard, shards);
    tables.push(new SurveyedTable(from[at]!.alias, at, table, shards, options));
  }
  return tables;
}

/** Such a column may take another shard's type. One that does hold text may not, as '007' would become 7. */
async function blankColumns(context: Context, shard: Shard, all: readonly Shard[]): Promise<DescribedColumn[]> {
  const { name, engine, syntax } = shard.site;
  const typed = all
    .flatMap(({ columns }) => columns)
    .filter(({ type }) => type !== 'text' && !engine.keepsAsText?.(type));
  const blank: DescribedColumn[] = [];
  for (const column of shard.columns) {
    if (column.type !== 'text' || !engine.guesses?.(column)) continue;
    if (closest(typed, column.name, (other) => other.name).length === 0) continue;
    const sql = `SELECT 1 AS found FROM ${shard.table} WHERE ${engine.isText!(syntax.quoteName(column.name))} LIMIT 1`;
    if ((await getDatabase(context, name).fetch(sql, { signal: context.signal })).length === 0) blank.push(column);
  }
  return blank;
}

/** By the cluster's spelling, or else as the engine keeps a name that was made without quotes. */
async function describeTable(executor: FullExecutor, name: string): Promise<Omit<Shard, 'site'>> {
  const { syntax } = executor;
  const describe = async (spelling: string): Promise<Omit<Shard, 'site'>> => {
    const table = quoteTable(syntax, spelling.split('.'));
    return { table, name: spelling, columns: await executor.describe(`SELECT * FROM ${table}`) };
  };
  const folded = syntax.lexicon.nameCase === 'upper' ? name.toUpperCase() : name.toLowerCase();
  try {
    return await describe(name);
  } catch (error) {
    if (!hasCode(error, 'QUERY_FAILED', 'INVALID_QUERY') || name === folded) throw error;
    return describe(folded);
  }
}

/** The type that holds every shard's values unrounded. */
function shardsType(label: string, all: readonly Declared[]): ColumnType {
  const yields = ({ site: { engine }, column, blank }: Declared, to: ColumnType): boolean =>
    column.type === 'text'
      ? to !== 'text' && Boolean(to === 'json' || engine.keepsAsText?.(to) || blank)
      : to === 'bool' && isInteger(column.type);
  const [first, ...others] = all.filter((shard) => !all.some(({ column }) => yields(shard, column.type)));
  return others.reduce((type, { site, column }) => {
    if (getKind(type) === getKind(column.type) && isFloat(type) !== isFloat(column.type)) {
      return [type, column.type].find(isDecimal) ?? 'decimal';
    }
    const common = commonType(type, column.type);
    if (common) return common;
    throw unsupported(
      `${label}, which is ${first!.column.type} on ${first!.site.name} and ${column.type} on ${site.name}`,
      'Give the column one type on all of its nodes.',
    );
  }, first!.column.type);
}
