import { QueryBasketError } from '@querybasket/core';
import { invalidInput } from '@querybasket/lookup/internal';
import { usageError } from '../refusal.js';

/** Stated in docs/limits.md. */
export const MAX_ROW_CHARACTERS = 16 * 1024 * 1024;

/** The text, in pieces that end where a line does. */
export async function* wholeLines(bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string, void> {
  const decode = decoderFor(encoding);
  let rest = '';
  for await (const chunk of bytes) {
    const text = decode(chunk);
    // A last carriage return may be half of a line ending.
    const end = Math.max(text.lastIndexOf('\n'), text.slice(0, -1).lastIndexOf('\r')) + 1;
    if (end > 0) yield rest + text.slice(0, end);
    rest = end > 0 ? text.slice(end) : rest + text;
    if (rest.length > MAX_ROW_CHARACTERS) throw rowTooLong();
  }
  rest += decode();
  if (rest) yield rest;
}

export function rowTooLong(): QueryBasketError {
  return new QueryBasketError('LIMIT_EXCEEDED', `An input row is longer than ${MAX_ROW_CHARACTERS} characters.`, {
    remedy: 'Look for a quote that is never closed, and check --input-format.',
  });
}

function decoderFor(encoding: string): (chunk?: Uint8Array) => string {
  let decoder: InstanceType<typeof TextDecoder>;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    throw usageError(`There is no encoding ${encoding}.`, 'Use one such as utf-8, windows-1252 or utf-16le.');
  }
  return (chunk) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch (cause) {
      const remedy = 'Save it as UTF-8, or give --encoding, such as windows-1252 or utf-16le.';
      throw invalidInput(`The input is not ${encoding} text.`, remedy, cause);
    }
  };
}
