import { extname } from 'node:path';
import type { ExtractOptions } from '@querybasket/core';
import { Option, type Command } from 'commander';
import type { Place } from './destination.js';
import { usageError } from './refusal.js';

const FORMATS = ['parquet', 'arrow', 'csv', 'jsonl', 'xlsx'] as const;
type FormatName = (typeof FORMATS)[number];

export interface OutputFlags {
  format?: FormatName;
  spreadsheetSafe?: boolean;
  overwrite?: boolean;
}

export function addOutputOptions(command: Command): void {
  const help = "default: the file's extension, parquet for a directory, csv for stdout";
  command
    .addOption(new Option('--format <name>', help).choices(FORMATS))
    .option('--spreadsheet-safe', 'in CSV, keep text from being read as a formula')
    .option('--overwrite', 'replace existing output');
}

export function chooseFormatName(place: Place, flags: OutputFlags): FormatName {
  const name = flags.format ?? defaultFormat(place);
  if (flags.spreadsheetSafe && name !== 'csv') {
    throw usageError(`--spreadsheet-safe is for CSV, and the format is ${name}.`, 'Add --format csv, or leave it out.');
  }
  if (place.kind === 'stdout' && process.stdout.isTTY && name !== 'csv' && name !== 'jsonl') {
    throw usageError(`${name} is binary, and stdout is a terminal.`, 'Redirect it, or give --to a file.');
  }
  return name;
}

export async function loadFormat(place: Place, flags: OutputFlags): Promise<ExtractOptions['format']> {
  const name = chooseFormatName(place, flags);
  if (name === 'parquet') return (await import('@querybasket/parquet')).parquet();
  if (name === 'xlsx') return (await import('@querybasket/xlsx')).xlsx();
  return flags.spreadsheetSafe ? (await import('@querybasket/core')).csv({ spreadsheetSafe: true }) : name;
}

function defaultFormat({ kind, name }: Place): FormatName {
  if (kind !== 'file') return kind === 'directory' ? 'parquet' : 'csv';
  const format = FORMATS.find((known) => extname(name).toLowerCase() === `.${known}`);
  if (format) return format;
  throw usageError(
    `The name ${name} does not say which format to write.`,
    `End it in / for a directory, or in .${FORMATS.join(', .')}; or pass --format.`,
  );
}
