import { invalidOption, spellEntry, unlessAborted, type ColumnType } from '@querybasket/core/engine';
import { invalidInput } from './errors.js';
import { indexOfField, type Field } from './fields.js';
import type { Inputs } from './requests.js';

type Source<Input> = Iterable<Input> | AsyncIterable<Input>;

/** The caller's rows. Their fields are those of the first, and any that `declared` adds. */
export class ObjectSource<Input> {
  private iterator: Iterator<Input> | AsyncIterator<Input> | undefined;
  private handedOver = false;

  constructor(private readonly source: Source<Input>) {
    if (typeof source === 'object' && source && (Symbol.iterator in source || Symbol.asyncIterator in source)) return;
    throw invalidOption('The input is not iterable.', 'Pass an array, or any iterable or async iterable of objects.');
  }

  /** Where every field is given out, `strict` refuses a row with others, which would be lost. */
  async open(
    declared: Readonly<Record<string, ColumnType>>,
    strict: boolean,
    signal: AbortSignal,
  ): Promise<Inputs<Input> | undefined> {
    const { source } = this;
    const key = Symbol.asyncIterator in source ? Symbol.asyncIterator : Symbol.iterator;
    const iterator = (this.iterator = (source as unknown as Record<symbol, () => Iterator<Input>>)[key]!());
    let first: IteratorResult<Input> | undefined = await unlessAborted(Promise.resolve(iterator.next()), signal);
    if (first.done) return undefined;

    const fields: Field[] = Object.keys(isRecord(first.value) ? first.value : {}).map((name) => ({ name }));
    for (const name of Object.keys(declared)) if (indexOfField(fields, name) < 0) fields.push({ name });
    const names = fields.map(({ name }) => name);
    const known = new Set(names);
    const resumed = {
      next: (): unknown => {
        const next = first ?? iterator.next();
        [first, this.handedOver] = [undefined, true];
        return next;
      },
      return: (): unknown => iterator.return?.() ?? { done: true },
    };
    return {
      fields,
      items: { [key]: () => resumed } as unknown as Source<Input>,
      describePosition: (_, position) => `Input ${position}`,
      readCells(input) {
        if (!isRecord(input))
          throw invalidInput('It is not an object.', 'Give each input as an object, such as { id }.');
        const stranger = strict ? Object.keys(input).find((name) => !known.has(name)) : undefined;
        if (stranger === undefined)
          return names.map((name) => (Object.hasOwn(input, name) ? (input[name] ?? null) : null));
        throw invalidInput(
          `It has the field "${stranger}", which the first input does not have.`,
          `Declare it with ${spellEntry('inputTypes', stranger, "'TYPE'")}.`,
        );
      },
    };
  }

  /** For a lookup that ends before it has begun to loop over them. It does not wait, as the source may be quiet. */
  abandon(): void {
    if (!this.handedOver) Promise.resolve(this.iterator?.return?.()).catch(() => undefined);
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
