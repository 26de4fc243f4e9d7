import { open, type FileHandle } from 'node:fs/promises';
import { extname } from 'node:path';
import { usageError } from '../refusal.js';
import { unreadable } from '../text-file.js';
import type { InputFile } from './entry.js';

export const INPUT_FORMATS = ['csv', 'jsonl', 'arrow', 'parquet'] as const;
type InputFormat = (typeof INPUT_FORMATS)[number];

const EXTENSIONS: Readonly<Record<string, InputFormat>> = {
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'jsonl',
  '.arrow': 'arrow',
  '.arrows': 'arrow',
  '.feather': 'arrow',
  '.parquet': 'parquet',
};

export interface InputFlags {
  input: string;
  inputFormat?: InputFormat;
  inputType?: Record<string, unknown>;
  delimiter?: string;
  encoding?: string;
  rejects?: string;
}

export interface OpenInput {
  /** `wanted` are fields that it must have. Undefined where it is empty. */
  read(wanted: readonly string[]): Promise<InputFile | undefined>;
  close(): Promise<void>;
}

export async function openInput({
  input,
  inputFormat,
  inputType = {},
  delimiter,
  encoding = 'utf-8',
  rejects,
}: InputFlags): Promise<OpenInput> {
  const extension = extname(input).toLowerCase();
  const format = inputFormat ?? EXTENSIONS[extension] ?? 'csv';
  if (!inputFormat && /^\.(?:xls[xmb]?|ods|numbers|gz|zip)$/.test(extension)) {
    throw usageError(`A ${extension} file cannot be read as it is.`, 'Save or unpack it as CSV.');
  }
  if (format === 'parquet' && input === '-')
    throw usageError('Parquet cannot be read from stdin.', 'Give --input a file.');
  const file = input === '-' ? undefined : await openFile(input);

  async function read(wanted: readonly string[]): Promise<InputFile | undefined> {
    if (format === 'arrow' || format === 'parquet') {
      const { readArrow, readColumnar } = await import('./columnar.js');
      if (format === 'arrow') return readColumnar(readArrow(file ?? process.stdin));
      return readColumnar((await import('@querybasket/parquet/internal')).readParquet(input));
    }
    const pieces = (await import('./lines.js')).wholeLines(file?.createReadStream() ?? process.stdin, encoding);
    if (format === 'jsonl') {
      const options = { declared: Object.keys(inputType), wanted, live: !file, tolerant: rejects !== undefined };
      return (await import('./jsonl.js')).readJsonl(pieces, options);
    }
    return (await import('./csv.js')).readCsv(pieces, wanted, delimiter === 'tab' ? '\t' : delimiter);
  }
  // An open pipe would keep the process alive after a failure.
  return { read, close: async () => (file ? file.close() : void process.stdin.destroy()) };
}

async function openFile(path: string): Promise<FileHandle> {
  const file = await open(path).catch(unreadable(`the input ${path}`));
  if (!(await file.stat()).isDirectory()) return file;
  await file.close();
  throw usageError(`Could not read the input ${path}: it is a directory.`, 'Name one file in it.');
}
