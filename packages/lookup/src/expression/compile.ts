import { invalidOption, isColumnType, TYPE_NAMES, type ColumnType } from '@querybasket/core/internal';
import { familyOf, isConvertible } from '../convert.js';
import type { Conventions } from '../spelling.js';
import { LAZY_FUNCTIONS } from './conditionals.js';
import { castDatum, isInt64, toDatum, typeOfDatum, type Datum, type Present } from './datum.js';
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
  field(source: string | undefined, name: string): Accessor;
  conventions: Conventions;
}

export interface Compiled {
  type: StaticType;
  evaluate: (input: Cells, result: Cells) => Datum;
}

const FUNCTION_NAMES = [...STRICT_FUNCTIONS.keys(), ...LAZY_FUNCTIONS.keys()].filter((name) => /^[a-z]/.test(name));

/** Checks names and types, and gives closures. No text becomes code. */
export function compile(node: Expression, environment: Environment): Compiled {
  switch (node.kind) {
    case 'literal':
      return constant(node.value);
    case 'number':
      return constant(numberOf(node.text));
    case 'field': {
      const { type, read } = environment.field(node.source, node.name);
      return { type, evaluate: (input, result) => toDatum(read(input, result), type) };
    }
    case 'cast':
      return compileCast(compile(node.operand, environment), node.type, environment.conventions);
    case 'call': {
      const operands = node.operands.map((operand) => compile(operand, environment));
      const compileCall = LAZY_FUNCTIONS.has(node.name) ? compileLazy : compileStrict;
      return compileCall(node.name, operands, environment.conventions);
    }
  }
}

function constant(datum: Datum): Compiled {
  return { type: typeOfDatum(datum) ?? 'null', evaluate: () => datum };
}

function numberOf(text: string): Datum {
  if (/e/i.test(text)) return finite(Number(text));
  const number = Decimal.parse(text);
  return !text.includes('.') && isInt64(number.units) ? number.units : number;
}

function compileCast(operand: Compiled, type: string, conventions: Conventions): Compiled {
  if (!isColumnType(type)) throw invalidOption(`${type} is not a type.`, `Use ${TYPE_NAMES}.`);
  if (operand.type && operand.type !== 'null' && !isConvertible(operand.type, type)) {
    throw invalidOption(`It casts ${operand.type} to ${type}, which holds none of its values.`, 'Choose another type.');
  }
  return { type, evaluate: (input, result) => castDatum(operand.evaluate(input, result), type, conventions) };
}

function compileStrict(name: string, operands: Compiled[], conventions: Conventions): Compiled {
  const definition = STRICT_FUNCTIONS.get(name);
  if (!definition)
    throw invalidOption(`There is no function ${name}().`, `Use one of: ${FUNCTION_NAMES.sort().join(', ')}.`);
  const { takes, optional = 0, type, apply } = definition;
  checkArity(name, operands.length, takes.length - optional, takes.length);
  const types = operands.map((operand) => operand.type);
  types.forEach((each, at) => checkOperand(takes[at]!, each));
  const resultType = typeof type === 'function' ? type(types) : type;
  return typed(resultType, conventions, (input, result) => {
    const data = operands.map((operand) => operand.evaluate(input, result));
    if (data.includes(null)) return null;
    return apply(data.map((datum, at) => READERS[takes[at]!](datum as Present, conventions)) as never, conventions);
  });
}

function compileLazy(name: string, operands: Compiled[], conventions: Conventions): Compiled {
  const definition = LAZY_FUNCTIONS.get(name)!;
  checkArity(name, operands.length, ...definition.arity);
  return typed(definition.type(operands.map(({ type }) => type)), conventions, (input, result) =>
    definition.apply((at) => operands[at]!.evaluate(input, result), operands.length, conventions),
  );
}

/** Gives every result the type that was promised for it, whichever operand it came from. */
function typed(type: StaticType, conventions: Conventions, evaluate: Compiled['evaluate']): Compiled {
  if (!type || type === 'null' || type === 'json' || familyOf(type) === 'list') return { type, evaluate };
  return { type, evaluate: (input, result) => castDatum(evaluate(input, result), type, conventions) };
}

function checkArity(name: string, count: number, least: number, most: number): void {
  if (count >= least && count <= most) return;
  const wanted = least === most ? least : `${least} or ${most === Infinity ? 'more' : most}`;
  throw invalidOption(`${name}() takes ${wanted} values, and is given ${count}.`, 'Correct the expression.');
}
