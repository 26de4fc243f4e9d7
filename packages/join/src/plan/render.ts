import type { DescribedColumn, ScalarType } from '@querybasket/core';
import {
  COMPARISONS,
  isLiteral,
  isOperation,
  isReference,
  labelExpression,
  type Expression,
  type Field,
  type Literal,
  type Operation,
  type Under,
} from '../query/expression.js';
import { EXACT_TEXT, Unable } from '../query/refusal.js';
import { describeCollation, ruleOfColumn } from '../query/text.js';
import { isDecimal, isFloat, getKind } from '../query/types.js';
import type { Site } from './survey.js';

/** A field as one node has it. */
export interface Stored {
  sql: string;
  /** The node holds the values, but would compute wrongly with them. */
  carried?: boolean;
  /** For text: the id of the collation that it has there, where that is known. */
  collation?: string;
  /** For text: `=` with any other such text is exact. */
  exact?: boolean;
}

export function storedText(site: Site, column: DescribedColumn): Pick<Stored, 'collation' | 'exact'> {
  // These sort by their place in a list where they are declared, and as text once moved. As text, they always agree.
  if (site.engine.sortsByPosition?.(column)) return {};
  const { equality, collation } = ruleOfColumn(site, column);
  return { collation: collation.id, exact: equality === 'exact' && column.collation !== undefined };
}

export function assertComputes({ name, dialect, engine }: Site): void {
  if (!engine.sourceOnly) return;
  throw new Unable(
    'UNSUPPORTED',
    `${name} (${dialect}) can only supply rows to a join, and cannot do this part of the query.`,
    {
      remedy:
        'Add a node of another engine to the cluster (an empty file database is enough), or filter in a view on that node.',
    },
  );
}

/** Part of a test of exact numbers, dates or NULL, which every engine spells and answers alike. */
function isPlainFilter(expression: Expression): boolean {
  if (!isOperation(expression))
    return expression.type === 'date' || (getKind(expression.type) === 'number' && !isFloat(expression.type));
  if (expression.op.startsWith('is ')) return true;
  const values = expression.args.some(isOperation) && !['and', 'or', 'not'].includes(expression.op);
  return !values && [...COMPARISONS, 'in', 'and', 'or', 'not'].includes(expression.op);
}

/** Writes expressions in one node's SQL, or throws Unable where that node would give another result. */
export class Renderer {
  constructor(
    private readonly site: Site,
    private readonly stored: (field: Field) => Stored,
  ) {}

  /** For a value that is only passed on. */
  shown(expression: Expression): string {
    if (isReference(expression)) return this.stored(expression.field).sql;
    assertComputes(this.site);
    return this.value(expression);
  }

  value(expression: Expression): string {
    if (!isPlainFilter(expression)) assertComputes(this.site);
    if (isLiteral(expression)) return this.literal(expression);
    if (isOperation(expression)) return this.operation(expression);
    const { sql, carried } = this.stored(expression.field);
    if (carried) throw this.inexact(expression);
    return sql;
  }

  /** Operands that are compared with each other, or one that is sorted. */
  operands(args: readonly Expression[], under: Under | undefined): string[] {
    if (under) assertComputes(this.site);
    if (!under) return args.map((argument) => this.comparable(argument));
    const { collation, imposed = false, ordered } = under;
    const { engine, dialect } = this.site;
    const columns = args.filter((argument) => !isLiteral(argument)).map((argument) => this.findStored(argument));
    const alike =
      !ordered &&
      columns.every((column) => column?.collation?.endsWith(' exact') && column.collation === columns[0]!.collation);
    return args.map((argument) => {
      const sql = this.value(argument);
      const stored = this.findStored(argument);
      if (isLiteral(argument) && columns.length > 0) return sql;
      if (!collation) return alike && stored ? sql : !ordered && stored?.exact ? sql : engine.exact(sql);
      if (stored?.collation === collation.id) return sql;
      const collated = collation.dialect === dialect ? engine.collate(sql, collation.column, imposed) : undefined;
      if (collated) return collated;
      throw this.unable(`compare ${labelExpression(argument)} by ${describeCollation(collation)}`, EXACT_TEXT);
    });
  }

  /** One operand whose result is also a value, as in GROUP BY or min(). */
  kept(expression: Expression, under: Under | undefined): string {
    return under ? this.operands([expression], under)[0]! : this.value(expression);
  }

  findStored(expression: Expression): Stored | undefined {
    return isReference(expression) ? this.stored(expression.field) : undefined;
  }

  private comparable(expression: Expression): string {
    const stored = this.findStored(expression);
    return (stored?.carried && this.site.engine.comparable?.(stored.sql, expression.type)) || this.value(expression);
  }

  private literal({ type, text }: Literal): string {
    if (text === null)
      return type === 'text' || type.startsWith('list')
        ? 'NULL'
        : this.site.syntax.literal({ type: type as ScalarType, text });
    if (getKind(type) !== 'number') return this.site.syntax.literal({ type: type as ScalarType, text });
    // A number's text has been checked, and stays as it was written.
    const number = text.startsWith('-') ? `(${text})` : text;
    return isFloat(type) ? this.site.engine.float(number) : number;
  }

  private operation(operation: Operation): string {
    const { op, args, type, under, dialect } = operation;
    const { engine, syntax } = this.site;
    if (dialect !== undefined && dialect !== this.site.dialect) {
      throw this.unable(
        `compute ${labelExpression(operation)} as ${dialect} does`,
        'Compute it in a view on its own node.',
      );
    }
    if (COMPARISONS.includes(op) || op === 'like') return this.comparison(operation);
    if (op === 'in') {
      const [left, ...list] = this.operands(args, under);
      return `(${left} IN (${list.join(', ')}))`;
    }
    if (op === 'is null' || op === 'is not null') return `(${this.shown(args[0]!)} ${op.toUpperCase()})`;
    if (op === 'count') return `count(${args[0] ? this.shown(args[0]) : '*'})`;
    if (op === 'count distinct') return `count(DISTINCT ${this.operands(args, under)[0]})`;
    if (op === 'min' || op === 'max') return `${op}(${this.kept(args[0]!, under)})`;
    if (op === 'float') return engine.float(this.shown(args[0]!));
    if (isDecimal(type) && !engine.decimals) throw this.inexact(operation);

    const values = args.map((argument) => this.value(argument));
    const [first, second] = values as [string, string];
    switch (op) {
      case 'and':
      case 'or':
        return `(${values.join(` ${op.toUpperCase()} `)})`;
      case 'not':
        return `(NOT ${first})`;
      case 'negate':
        return `(- ${first})`;
      case '+':
      case '-':
      case '*':
        return `(${first} ${op} ${second})`;
      case '/':
      case '%':
        if (dialect) return `(${first} ${op} ${second})`;
        return `(${op === '/' ? engine.float(first) : first} ${op} NULLIF(${second}, 0))`;
      case 'mean':
        return `(${engine.decimal(first)} / NULLIF(${second}, 0))`;
      case '||':
        return engine.concatenate(first, second);
      case 'exact like':
        return `(${engine.exactLike(engine.exact(first), (args[1] as Literal).text!, (text) => syntax.literal({ type: 'text', text }))})`;
      case 'case': {
        const branches = values.slice(0, -1).map((value, at) => `${at % 2 === 0 ? 'WHEN' : 'THEN'} ${value}`);
        return `CASE ${branches.join(' ')} ELSE ${values.at(-1)} END`;
      }
      case 'coalesce':
        return values.length === 1 ? first : `coalesce(${values.join(', ')})`;
      case 'lower':
      case 'upper':
        return `${op}(${this.kept(args[0]!, under)})`;
      case 'trim':
        return `rtrim(${first})`;
      case 'length':
        return engine.length(first);
      case 'sum':
        return type === 'int64' ? engine.whole(`sum(${first})`) : `sum(${isFloat(type) ? engine.float(first) : first})`;
      default:
        return `${op}(${values.join(', ')})`;
    }
  }

  private comparison({ op, args, under }: Operation): string {
    const sql = `(${this.operands(args, under).join(` ${op.toUpperCase()} `)})`;
    const [left, right] = args.map((argument) => this.findStored(argument));
    const plain = `(${left?.sql} = ${right?.sql})`;
    // Exactly equal text is equal by any collation, and the plain form can use an index.
    const implied = op === '=' && under && !under.collation && left?.collation && left.collation === right?.collation;
    return implied && sql !== plain ? `(${plain} AND ${sql})` : sql;
  }

  private inexact(expression: Expression): Unable {
    return this.unable(
      `compute exactly with ${labelExpression(expression)}, which is ${expression.type}`,
      'Let a node that has the type take the rows, or write CAST(… AS double precision) around a number.',
    );
  }

  private unable(what: string, remedy: string): Unable {
    return new Unable('UNSUPPORTED', `${this.site.name} (${this.site.dialect}) cannot ${what}.`, { remedy });
  }
}
