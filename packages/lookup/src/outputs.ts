import { QueryBasketError, type Row, type Value } from '@querybasket/core';
import { invalidInput } from './errors.js';
import type { Cells } from './expression/compile.js';
import type { Field } from './fields.js';
import { EXPECTATIONS, type LookupOptions } from './options.js';
import { parseOutput, project, type OutputItem, type Projection } from './projection.js';
import { callersOwn, type Request } from './requests.js';
import { buildResultTable, type Result } from './results.js';
import type { Conventions } from './spelling.js';

/** Builds the function that creates a projection's output rows. */
export type Shaper<Output> = (projection: Projection) => (input: Cells, result: Cells) => Output;

/** Results differ in type only where an engine takes types from values, and then in few ways. */
const KEPT_MAKERS = 100;

type Maker<Input, Output> = (request: Request<Input>, row: Value[] | undefined) => Output;

export const asObjects: Shaper<Row> = ({ fields, readers }) => {
  const names = fields.map(({ name }) => name);
  // Its copies own every name, so assigning to __proto__ sets a field. JSON.parse gives the most compact object.
  const blank = JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, null])))) as Row;
  return (input, result) => {
    const row = { ...blank };
    for (let at = 0; at < names.length; at++) row[names[at]!] = readers[at]!(input, result) as Value;
    return row;
  };
};

/** Turns results into outputs. They are checked at once where the result's fields are known, else at its first row. */
export class Outputs<Input, Output> {
  private readonly items: OutputItem[] | undefined;
  private readonly makers = new Map<string, Maker<Input, Output>>();
  private latest: { fields: readonly Field[] | undefined; make: Maker<Input, Output> } | undefined;
  private names: string | undefined;

  constructor(
    private readonly input: readonly Field[],
    private readonly described: readonly Field[] | undefined,
    private readonly options: LookupOptions<Input, Output>,
    private readonly conventions: Conventions,
    private readonly shaper: Shaper<Output>,
  ) {
    const { output, schema, onEmpty } = options;
    this.items = typeof output === 'function' ? undefined : parseOutput(output);
    if (described ?? schema) this.makerFor(described);
    else if (onEmpty === 'null-row') {
      throw new QueryBasketError(
        'INVALID_OPTION',
        'A null row needs fields, but this statement has none until it runs.',
        {
          remedy: "Declare them with schema: { NAME: 'TYPE' }.",
        },
      );
    }
  }

  /** `earlier` counts this input's rows that came before. It gives all of the outputs, or throws. */
  of(request: Request<Input>, { fields, rows }: Result, earlier = 0): Output[] {
    const { expect = 'any', onEmpty } = this.options;
    const [least, most] = EXPECTATIONS[expect];
    const count = earlier + rows.length;
    if (count < least || count > most) {
      throw invalidInput(
        `It has ${count === 0 ? 'no match' : 'several matches'}, and ${expect.replaceAll('-', ' ')} is expected.`,
        'Correct the input or the statement, or change expect.',
      );
    }
    if (count === 0) return onEmpty === 'null-row' ? [this.makerFor(this.described)(request, undefined)] : [];
    const make = this.makerFor(fields);
    return rows.map((row) => make(request, row));
  }

  private makerFor(fields: readonly Field[] | undefined): Maker<Input, Output> {
    if (this.latest && this.latest.fields === fields) return this.latest.make;
    const signature = JSON.stringify(fields ?? null);
    const make = this.makers.get(signature) ?? this.compile(fields);
    if (this.makers.size < KEPT_MAKERS) this.makers.set(signature, make);
    this.latest = { fields, make };
    return make;
  }

  private compile(found: readonly Field[] | undefined): Maker<Input, Output> {
    const { output, schema } = this.options;
    const table = buildResultTable(found, schema);
    const names = JSON.stringify(table.fields.map(({ name }) => name));
    if (names !== (this.names ??= names)) {
      throw new QueryBasketError('SCHEMA_CHANGED', `The result has the fields ${names}, and had ${this.names}.`, {
        remedy: "Declare the fields that every result has with schema: { NAME: 'TYPE' }.",
      });
    }
    const nulls = table.fields.map(() => null);
    const readCells = (row: Value[] | undefined): Cells => (row ? table.convert(row) : nulls);
    if (typeof output !== 'function') {
      const shape = this.shaper(project(this.items!, this.input, table.fields, this.conventions));
      return ({ cells }, row) => shape(cells, readCells(row));
    }
    const toRow = asObjects(project([{ all: 'table' }], [], table.fields, {}));
    return ({ input }, row) => {
      const result = toRow([], readCells(row));
      return callersOwn('The output function', () => output(input, result));
    };
  }
}
