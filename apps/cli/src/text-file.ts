import { readFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { usageError } from './refusal.js';

/** UTF-8, without its byte-order mark. `what` names the file in messages. */
export async function readTextFile(path: string, what: string): Promise<string> {
  const bytes = await readFile(path).catch(unreadable(what));
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw usageError(`Could not read ${what}: it is not UTF-8 text.`, 'Save it as UTF-8.');
  }
}

export async function readJsonFile(path: string, what: string): Promise<unknown> {
  const text = await readTextFile(path, what);
  if (!text.trim()) throw usageError(`${path} is empty.`, 'Fill it in, or name another file.');
  const value = parseJson(text, path);
  await refuseRepeatedNames(text, path);
  return value;
}

/** JSON.parse keeps the last of two equal names, which would choose a database or a table unremarked. */
async function refuseRepeatedNames(text: string, path: string): Promise<void> {
  const { parse } = await import('lossless-json');
  try {
    parse(text, null, {
      onDuplicateKey({ position }) {
        throw usageError(`${path} gives one name twice${lineAt(text, position)}.`, 'Rename or remove one of the two.');
      },
    });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw usageError(`${path} is nested too deeply.`, 'Check that it is the file you meant.');
  }
}

function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message quotes the text around the fault, so only the position is taken from it.
    const position = /JSON at position (\d+)/.exec((error as Error).message)?.[1];
    throw usageError(
      `${path} is not valid JSON${position ? lineAt(text, Number(position)) : ''}.`,
      'Use double quotes, write a backslash twice, and remove comments and trailing commas.',
    );
  }
}

function lineAt(text: string, position: number): string {
  return ` (line ${text.slice(0, position).split('\n').length})`;
}

/** Throws the system's reason in words. */
export function unreadable(what: string): (error: NodeJS.ErrnoException) => never {
  return ({ errno = 0, code }) => {
    const cause = getSystemErrorMap().get(errno)?.[1] ?? code;
    throw usageError(`Could not read ${what}: ${cause}.`, 'Check its path and permissions.');
  };
}
