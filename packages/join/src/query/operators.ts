import { decimalType, hasCode, toParameter, type ColumnType, type ScalarType } from '@querybasket/core/dialect-kit';
import type { Engine } from '../engines.js';
import {
  collectFields,
  isAggregate,
  isLiteral,
  isNull,
  labelExpression,
  flattenExpression,
  type Expression,
  type Literal,
  type Operation,
} from './expression.js';
import { invalidQuery, unsupported } from './refusal.js';
import { compared, describeDecidingRule, haveMixedRules, keepDeclaredRules, chooseTextRule } from './text.js';
import { arithmeticType, commonType, isFloat, isInteger, isTemporal, getKind, sumType } from './types.js';

const AS_FLOAT = 'Write CAST(… AS double precision) around one side.';

/** Makes typed expressions, and holds the rules for where engines disagree. */
export class Operators {
  readonly dialects: readonly string[];
  readonly oneEngine: boolean;
  private readonly decimals: boolean[];

  /** `engines` are those of all the query's tables, by dialect. */
  constructor(
    private readonly engines: ReadonlyMap<string, Engine>,
    private readonly warn: (message: string) => void,
  ) {
    this.dialects = [...engines.keys()];
    this.oneEngine = engines.size === 1 && ![...engines.values()][0]!.sourceOnly;
    this.decimals = [...engines.values()].map(({ decimals }) => decimals);
  }

  number(text: string): Literal {
    const [, whole, fraction, exponent] = /^-?(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(text) ?? [];
    if (!whole && !fraction) throw invalidQuery(`"${text.slice(0, 40)}" is not a decimal number.`);
    if (fraction === undefined && !exponent && BigInt.asIntN(64, BigInt(text)) === BigInt(text)) {
      return { op: 'literal', type: BigInt.asIntN(32, BigInt(text)) === BigInt(text) ? 'int32' : 'int64', text };
    }
    const scale = fraction?.length ?? 0;
    const float = exponent || !this.decimals.includes(true);
    return { op: 'literal', type: float ? 'float64' : decimalType(whole!.length + scale, scale), text };
  }

  typed(text: string, type: ColumnType): Literal {
    if (getKind(type) === 'number') return this.number(text);
    try {
      return { op: 'literal', type, text: toParameter({ type: type as ScalarType, text }).text };
    } catch (error) {
      if (!hasCode(error, 'INVALID_OPTION')) throw error;
      throw invalidQuery(`'${text.slice(0, 40)}' is not a ${type}.`, 'Write dates and times in ISO 8601.');
    }
  }

  compare(op: string, operands: Expression[]): Operation {
    const args = this.alike(operands);
    const kinds = new Set(args.filter((argument) => !isNull(argument)).map(({ type }) => getKind(type)));
    // A date against a timestamp depends on the engine and its time zone.
    if (kinds.size > 1 && [...kinds].every((kind) => isTemporal(kind as ColumnType))) {
      return { op, type: 'bool', args, dialect: this.home('comparing different types of time', args) };
    }
    this.typeOfAll(args);
    if (this.oneEngine && haveMixedRules(args)) {
      // Each engine has its own way to choose between two collations, so the choice is left to it.
      if (keepDeclaredRules(args)) return { op, type: 'bool', args, dialect: this.dialects[0] };
      this.warn(describeDecidingRule(args));
    }
    return { op, type: 'bool', ...this.comparable(args, ['=', '<>', 'in'].includes(op) ? 'equal' : 'less') };
  }

  comparable(args: Expression[], purpose: 'equal' | 'less' | 'sort'): ReturnType<typeof compared> {
    const odd = args.find(({ type }) => type === 'json' || type.startsWith('list'));
    if (odd) throw unsupported(`comparing, grouping or sorting ${labelExpression(odd)}, which is ${odd.type}`);
    return compared(args, purpose, this.oneEngine);
  }

  like(value: Expression, pattern: Expression): Operation {
    const args = this.ofKind('text', 'LIKE', [value, pattern]);
    const { equality, collation, imposed } = chooseTextRule(args);
    const portable = equality === 'exact' && isLiteral(pattern) && pattern.text?.includes('\\') === false;
    if (portable && this.listDialects(args).length > 1) return { op: 'exact like', type: 'bool', args };
    const dialect = this.home('this LIKE', args, 'Use a fixed pattern with no backslash, on text that is not padded.');
    return { op: 'like', type: 'bool', args, dialect, under: { collation, imposed, ordered: true } };
  }

  arithmetic(op: string, operands: Expression[]): Operation {
    const args = this.ofKind('number', op, this.alike(operands));
    const [left, right] = args.map((argument) => (isNull(argument) ? 'int32' : argument.type));
    const type = arithmeticType(op, left!, right!);
    const agreed = op === '/' ? isFloat(type) : op !== '%' || isInteger(type);
    if (op !== '/' && op !== '%') return { op, type, args };
    if (agreed && this.listDialects(args).length > 1) return { op, type, args };
    const dialect = this.home(`${op} on these numbers`, args, op === '/' ? AS_FLOAT : 'Use it on integers.');
    const exact = op === '%' || isFloat(type) || (isInteger(type) && this.engines.get(dialect)!.truncatesQuotient);
    return { op, type: exact ? type : this.engines.get(dialect)!.decimals ? 'decimal' : 'float64', args, dialect };
  }

  /** Not 0 - x, which an unsigned column cannot do. */
  negate(operand: Expression): Operation {
    const { type, args } = this.arithmetic('-', [this.number('0'), operand]);
    return { op: 'negate', type, args: args.slice(1) };
  }

  concatenate(operands: Expression[]): Operation {
    const args = this.ofKind('text', '||', operands);
    const padded = collectFields(args).some(({ text }) => text?.equality === 'padded');
    return { op: '||', type: 'text', args, dialect: padded ? this.home('|| on padded text', args) : undefined };
  }

  /** `branches` are each condition and its result, and last the result where none holds. */
  choose(branches: Expression[]): Operation {
    const isResult = (at: number): boolean => at % 2 === 1 || at === branches.length - 1;
    const results = this.alike(branches.filter((_, at) => isResult(at)));
    const args = branches.map((branch, at) => (isResult(at) ? results[Math.floor(at / 2)]! : branch));
    return { op: 'case', type: this.typeOfAll(results), args };
  }

  coalesce(operands: Expression[]): Operation {
    const args = this.alike(operands);
    return { op: 'coalesce', type: this.typeOfAll(args), args };
  }

  float(operand: Expression): Operation {
    return { op: 'float', type: 'float64', args: this.ofKind('number', 'CAST', [operand]) };
  }

  call(name: string, args: Expression[]): Operation {
    const [first] = args;
    const known = /^(count( distinct)?|sum|avg|min|max|abs|round|lower|upper|length)$/.test(name);
    if (!known) throw unsupported(`the function ${name}()`, 'Compute it in a view on each node.');
    if (args.length > (name === 'round' ? 2 : 1) || (!first && name !== 'count')) {
      throw invalidQuery(`${name}() has the wrong number of arguments.`);
    }
    const operation = this.called(name, args);
    if (isAggregate(operation) && args.flatMap(flattenExpression).some(isAggregate)) {
      throw invalidQuery(`${name}() holds another aggregate.`);
    }
    return operation;
  }

  private called(op: string, args: Expression[]): Operation {
    if (op === 'count') return { op, type: 'int64', args };
    if (op === 'count distinct') return { op, type: 'int64', ...this.comparable(args, 'equal') };
    const { type } = args[0]!;
    if (op === 'min' || op === 'max') return { op, type, ...this.comparable(args, 'sort') };
    if (op === 'lower' || op === 'upper' || op === 'length') {
      const dialect = this.home(`${op}()`, this.ofKind('text', op, args));
      if (op === 'length') return { op, type: 'int64', args, dialect };
      // Grouping may have given the argument another collation.
      const collation = this.engines.get(dialect)!.casesByCollation ? chooseTextRule(args).collation : undefined;
      const under = collation?.column.collation ? { collation, ordered: false } : undefined;
      return { op, type: 'text', args, dialect, under };
    }
    this.ofKind('number', `${op}()`, args);
    if (op === 'abs') return { op, type, args };
    const decimals = !this.decimals.includes(false);
    if (op === 'sum') return { op, type: sumType(type, decimals), args };
    if (op === 'avg') return { op, type: this.oneEngine && decimals && !isFloat(type) ? 'decimal' : 'float64', args };
    const dialect = this.home('round()', args);
    return { op, type: this.engines.get(dialect)!.decimals && !isFloat(type) ? 'decimal' : 'float64', args, dialect };
  }

  /** Gives literals the type of the values that they stand beside. */
  private alike(args: Expression[]): Expression[] {
    const type = args.find((argument) => !isLiteral(argument))?.type;
    return args.map((argument): Expression => {
      if (!type || !isLiteral(argument) || getKind(argument.type) === getKind(type)) return argument;
      const { text } = argument;
      if (text === null) return { ...argument, type };
      if (argument.type === 'bool' && isInteger(type)) return this.number(text === 'true' ? '1' : '0');
      if (type === 'bool' && /^[01]$/.test(text)) return this.typed(String(text === '1'), type);
      if (argument.type === 'date' && type === 'text') return { ...argument, type };
      if (argument.type !== 'text' || !(getKind(type) === 'number' || type === 'bool' || isTemporal(type)))
        return argument;
      if (type === 'float32' && this.listDialects(args).every((dialect) => this.engines.get(dialect)!.narrowsQuoted)) {
        const narrow = Math.fround(Number(this.number(text).text));
        if (Number.isFinite(narrow)) return this.number(narrow.toExponential());
      }
      if (getKind(type) !== 'timestamptz' || /\d:\d\d.*(Z|[+-]\d\d(:?\d\d)?)$/i.test(text))
        return this.typed(text, type);
      throw invalidQuery(
        `'${text.slice(0, 40)}' has no time zone, but is compared with a timestamp that has one.`,
        'End it with Z or an offset such as +01:00.',
      );
    });
  }

  private typeOfAll(args: readonly Expression[]): ColumnType {
    const [first = args[0]!, ...others] = args.filter((argument) => !isNull(argument));
    return others.reduce((type, other) => {
      const common = commonType(type, other.type);
      if (common) return common;
      throw unsupported(
        `${labelExpression(first)} (${type}) with ${labelExpression(other)} (${other.type}), as engines convert between them differently`,
        'Give them one type, using a view on the node if necessary.',
      );
    }, first.type);
  }

  private ofKind(kind: string, name: string, args: Expression[]): Expression[] {
    const odd = args.find((argument) => !isNull(argument) && getKind(argument.type) !== kind);
    if (odd)
      throw unsupported(`${name} on ${labelExpression(odd)}, which is ${odd.type}`, `Use it on a ${kind} value.`);
    return args;
  }

  private listDialects(args: readonly Expression[]): readonly string[] {
    const own = new Set(collectFields(args).flatMap(({ dialects }) => dialects));
    return own.size === 0 || args.flatMap(flattenExpression).some(isAggregate) ? this.dialects : [...own];
  }

  /** The one engine that the operands come from, whose meaning then holds. */
  private home(what: string, args: readonly Expression[], remedy = 'Compute it in a view on each node.'): string {
    const dialects = this.listDialects(args);
    if (dialects.length === 1) return dialects[0]!;
    throw unsupported(`${what} across ${dialects.join(' and ')}, which disagree on it`, remedy);
  }
}
