import { invalidOption, isColumnType, TYPE_NAMES, type ColumnType } from '@querybasket/core/dialect-kit';
import { getFamily, isConvertible } from '../convert.js';
import { commonConventions, PLAIN, type Conventions } from '../spelling.js';
import { LAZY_FUNCTIONS } from './conditionals.js';
import { asText, castDatum, isInt64, toDatum, typeOfDatum, type Datum } from './datum.js';
import { Decimal } from './decimal.js';
import { checkOperand, READERS, STRICT_FUNCTIONS } from './functions.js';
import type { Expression } from './grammar.js';
import { finite } from './operators.js';
import type { StaticType } from './typing.js';

export type Cells = readonly unknown[];

export interface Accessor {
  type: ColumnType | undefined;
  read: (input: Cells, result: Cells) => unknown;
}

export interface Environment {
  /** Only the input's text is written by the input's conventions. */
  field(source: string | undefined, name: string): Accessor & { conventions: Conventions };
}

export interface Compiled {
  type: StaticType;
  /** The conventions for parsing its text. Undefined where they make no difference. */
  conventions?: Conventions;
  evaluate: (input: Cells, result: Cells) => Datum;
}

const FUNCTION_NAMES = [...STRICT_FUNCTIONS.keys(), ...LAZY_FUNCTIONS.keys()].filter((name) => /^[a-z]/.test(name));

/** Checks names and types, and gives closures. No text becomes code. */
export function compile(node: Expression, environment: Environment): Compiled {
  switch (node.kind) {
    case 'literal':
      return constant(node.value);
    case 'number':
      return constant(parseNumber(node.text));
    case 'field': {
      const { type, read, conventions } = environment.field(node.source, node.name);
      return typed(type, conventions, (input, result) => toDatum(read(input, result), type));
    }
    case 'cast':
      return compileCast(compile(node.operand, environment), node.type);
    case 'call': {
      const operands = node.operands.map((operand) => compile(operand, environment));
      return (LAZY_FUNCTIONS.has(node.name) ? compileLazy : compileStrict)(node.name, operands);
    }
  }
}

function constant(datum: Datum): Compiled {
  const hasMark = datum !== null && /\d[.,]\d/.test(asText(datum));
  return typed(typeOfDatum(datum) ?? 'null', hasMark ? PLAIN : undefined, () => datum);
}

function parseNumber(text: string): Datum {
  if (/e/i.test(text)) return finite(Number(text));
  const number = Decimal.parse(text);
  return !text.includes('.') && isInt64(number.units) ? number.units : number;
}

function compileCast({ type: from, conventions = PLAIN, evaluate }: Compiled, type: string): Compiled {
  if (!isColumnType(type)) throw invalidOption(`${type} is not a type.`, `Use ${TYPE_NAMES}.`);
  if (from && from !== 'null' && !isConvertible(from, type)) {
    throw invalidOption(
      `It casts ${from} to ${type}, which cannot represent any of its values.`,
      'Choose another type.',
    );
  }
  return typed(type, conventions, (input, result) => castDatum(evaluate(input, result), type, conventions));
}

function compileStrict(name: string, operands: Compiled[]): Compiled {
  const definition = STRICT_FUNCTIONS.get(name);
  if (!definition) {
    throw invalidOption(`There is no function ${name}().`, `Use one of: ${FUNCTION_NAMES.sort().join(', ')}.`);
  }
  const { takes, optional = 0, type, apply } = definition;
  checkArity(name, operands.length, takes.length - optional, takes.length);
  const types = operands.map((operand) => operand.type);
  types.forEach((each, at) => checkOperand(takes[at]!, each));
  const read = (datum: Datum, at: number): unknown => READERS[takes[at]!](datum!, operands[at]!.conventions ?? PLAIN);
  return call(typeof type === 'function' ? type(types) : type, operands, (input, result, conventions) => {
    const data = operands.map((operand) => operand.evaluate(input, result));
    return data.includes(null) ? null : apply(data.map(read) as never, conventions);
  });
}

function compileLazy(name: string, operands: Compiled[]): Compiled {
  const definition = LAZY_FUNCTIONS.get(name)!;
  checkArity(name, operands.length, ...definition.arity);
  return call(definition.type(operands.map(({ type }) => type)), operands, (input, result, conventions) =>
    definition.apply((at) => operands[at]!.evaluate(input, result), operands.length, conventions),
  );
}

/** Gives every result the type that was promised for it, whichever operand it came from. */
function call(
  type: StaticType,
  operands: readonly Compiled[],
  apply: (input: Cells, result: Cells, conventions: Conventions) => Datum,
): Compiled {
  const ofTexts =
    commonConventions(operands.filter((each) => mayBeText(each.type)).map((each) => each.conventions)) ?? PLAIN;
  const fixed = type && type !== 'null' && type !== 'json' && getFamily(type) !== 'list' ? type : undefined;
  return typed(type, commonConventions(operands.map((each) => each.conventions)), (input, result) => {
    const datum = apply(input, result, ofTexts);
    return fixed ? castDatum(datum, fixed, PLAIN) : datum;
  });
}

/** A value that is not text is always converted to its standard text form. */
function typed(type: StaticType, conventions: Conventions | undefined, evaluate: Compiled['evaluate']): Compiled {
  if (mayBeText(type)) return { type, conventions, evaluate };
  return { type, conventions: /^(?:float|decimal)/.test(type!) ? PLAIN : undefined, evaluate };
}

function mayBeText(type: StaticType): boolean {
  return type === undefined || type === 'text';
}

function checkArity(name: string, count: number, least: number, most: number): void {
  if (count >= least && count <= most) return;
  const wanted = least === most ? least : `${least} or ${most === Infinity ? 'more' : most}`;
  throw invalidOption(`${name}() takes ${wanted} values, and is given ${count}.`, 'Correct the expression.');
}
