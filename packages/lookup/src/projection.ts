import { invalidOption, uniqueNames } from '@querybasket/core/engine';
import { located } from './errors.js';
import { compile, type Accessor, type Cells, type Environment } from './expression/compile.js';
import { toValue } from './expression/datum.js';
import { parseExpression, type Expression } from './expression/grammar.js';
import { findField, indexOfField, unknownField, type Field } from './fields.js';
import { PLAIN, type Conventions } from './spelling.js';

const SOURCES = ['input1', 'table'] as const;
const NAMED = /^(?:"((?:[^"]|"")+)"\s*|([^="'(<>!]+))=(.*)$/s;

type Found = ReturnType<Environment['field']>;
type Source = (typeof SOURCES)[number];
export type OutputItem = { all: Source } | { name: string | undefined; text: string; node: Expression };

export interface Projection {
  fields: Field[];
  readers: Accessor['read'][];
}

export function parseOutput(items: readonly string[] = ['input1.*', 'table.*']): OutputItem[] {
  const names = new Set<string>();
  return items.map((item) => {
    const all = SOURCES.find((source) => item.trim().toLowerCase() === `${source}.*`);
    if (all) return { all };
    const [, inQuotes, plain, text = item] = NAMED.exec(item.trim()) ?? [];
    const name = inQuotes?.replaceAll('""', '"') ?? plain?.trim();
    const node = parseExpression(text);
    if (name === undefined && node.kind !== 'field') {
      throw invalidOption(`The output ${item} has no name.`, 'Write it as NAME=EXPRESSION.');
    }
    if (name !== undefined && names.size === names.add(name).size) {
      throw invalidOption(`Two outputs are named "${name}".`, 'Rename one of them.');
    }
    return { name, text, node };
  });
}

/** Without `table`, only the input can be named. */
export function createEnvironment(
  input: readonly Field[],
  table: readonly Field[] | undefined,
  conventions: Conventions,
): Environment {
  const ofInput = (at: number): Found => ({ ...inputAt(input, at), conventions });
  const ofTable = (at: number): Found => ({ ...tableAt(table!, at), conventions: PLAIN });
  const field = (source: string | undefined, name: string): Found => {
    if (source !== undefined && source !== 'input1' && !(source === 'table' && table)) {
      throw invalidOption(
        `${source}.${name} names no source.`,
        `Use input1.${name}${table ? ` or table.${name}` : ''}.`,
      );
    }
    if (!table || source === 'input1') return ofInput(findField(input, name, 'the input'));
    if (source === 'table') return ofTable(findField(table, name, "the statement's result"));
    const [inInput, inTable] = [indexOfField(input, name), indexOfField(table, name)];
    if (inInput < 0 && inTable < 0) throw unknownField([...input, ...table], name, 'the input or the result');
    if (inInput < 0 || inTable < 0) return inTable < 0 ? ofInput(inInput) : ofTable(inTable);
    throw invalidOption(
      `"${name}" is a field of both the input and the result.`,
      `Write input1.${name} or table.${name}.`,
    );
  };
  return { field };
}

export function project(
  items: readonly OutputItem[],
  input: readonly Field[],
  table: readonly Field[],
  conventions: Conventions,
): Projection {
  const environment = createEnvironment(input, table, conventions);
  const outputs = items.flatMap((item): (Accessor & { name: string })[] => {
    if ('all' in item) {
      const [fields, accessorAt] = item.all === 'table' ? [table, tableAt] : [input, inputAt];
      return fields.map(({ name }, at) => ({ name, ...accessorAt(fields, at) }));
    }
    const { name, node, text } = item;
    try {
      if (node.kind === 'field') return [{ name: name ?? node.name, ...environment.field(node.source, node.name) }];
      return [{ name: name!, ...computed(name!, node, environment) }];
    } catch (error) {
      throw located(`The output ${name ?? text}`, error);
    }
  });
  const names = uniqueNames(outputs.map(({ name }) => name));
  return {
    fields: outputs.map(({ type }, at) => ({ name: names[at]!, type })),
    readers: outputs.map(({ read }) => read),
  };
}

function computed(name: string, node: Expression, environment: Environment): Accessor {
  const { type, evaluate } = compile(node, environment);
  // An expression works in 64 bits, and rows hold the narrower types as numbers.
  const narrow = type === 'float32' ? Math.fround : type === 'int16' || type === 'int32' ? Number : undefined;
  const read = (input: Cells, result: Cells): unknown => {
    try {
      const value = toValue(evaluate(input, result));
      return narrow && value !== null ? narrow(Number(value)) : value;
    } catch (error) {
      throw located(`The output ${name}`, error);
    }
  };
  return { type: type === 'null' ? undefined : type, read };
}

function inputAt(fields: readonly Field[], at: number): Accessor {
  return { type: fields[at]!.type, read: (input) => input[at] };
}

function tableAt(fields: readonly Field[], at: number): Accessor {
  return { type: fields[at]!.type, read: (_, result) => result[at] };
}
