import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin, Splitter, SplitOptions } from '@querybasket/core';
import type { ZodType } from 'zod';
import { DIALECTS } from './dialects.js';
import { usageError } from './refusal.js';

export interface PluginFlags {
  plugin?: string[];
  config?: string;
}

export const STRATEGIES = ['auto', 'key', 'physical', 'offset', 'stream'] as const;

const SHAPE = 'Its default export should look like { schemes: { name: open }, splitters: { name: splitter } }.';

const splitters = new Map<string, Splitter>();

/** Adds the schemes and splitters of the config file's plug-ins, and then of each `--plugin`. */
export async function loadPlugins({ plugin = [], config }: PluginFlags): Promise<void> {
  const listed = config === undefined ? [] : (await (await import('./config.js')).readConfig(config)).plugins;
  const wanted = [
    ...listed.map((name) => ({ name, directory: dirname(config!) })),
    ...plugin.map((name) => ({ name, directory: '.' })),
  ];
  const loaded = new Set<unknown>();
  for (const { name, directory } of wanted) {
    const exported = await importDefault(name, await locate(name, resolve(directory)));
    if (!loaded.has(exported)) register(name, await checkPlugin(name, exported));
    loaded.add(exported);
  }
}

export function findStrategy(name: string): SplitOptions['strategy'] {
  const found = STRATEGIES.find((known) => known === name) ?? splitters.get(name);
  if (found) return found;
  throw usageError(
    `--strategy must be one of ${[...STRATEGIES, ...splitters.keys()].join(', ')}.`,
    "To use a plug-in's splitter, load it with --plugin MODULE. A queued run takes only the built-in strategies.",
  );
}

/** The URL of a file, or else of a package that is installed in or above the directory. */
async function locate(name: string, directory: string): Promise<string> {
  const path = resolve(directory, name);
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) return pathToFileURL(path).href;
    // The name of a package has no colon, and a URL is not a place to take code from.
    if (/^[@\w][^:]*$/.test(name))
      return (await import('import-meta-resolve')).resolve(name, pathToFileURL(`${directory}/`).href);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_MODULE_NOT_FOUND')
      throw usageError(`Could not find the plug-in ${name}: ${message}`, 'Correct its name.');
  }
  throw usageError(
    `The plug-in ${name} is neither a file nor an installed package, seen from ${directory}.`,
    'Give the path of a JavaScript module, or install the package there.',
  );
}

async function importDefault(name: string, url: string): Promise<unknown> {
  try {
    return ((await import(url)) as { default?: unknown }).default;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw usageError(`Could not load the plug-in ${name}: ${cause}`, 'Check that Node can import it.');
  }
}

async function checkPlugin(name: string, exported: unknown): Promise<Plugin> {
  if (exported === undefined) throw usageError(`The plug-in ${name} has no default export.`, SHAPE);
  const { z } = await import('zod');
  const functions = (pattern: RegExp, error: string): ZodType<object | undefined> =>
    z
      .record(
        z.string().regex(pattern),
        z.custom((value) => typeof value === 'function', 'expected a function'),
        { error: ({ code }) => (code === 'invalid_key' ? error : undefined) },
      )
      .optional();
  const parsed = z
    .strictObject({
      schemes: functions(/^[a-z][a-z\d+.-]*$/, 'expected a URL scheme in lower case, without its colon'),
      splitters: functions(/^\w[\w-]*$/, 'expected a name of letters, digits, _ or -'),
    })
    .refine((plugin) => Object.keys({ ...plugin.schemes, ...plugin.splitters }).length > 0, 'it adds nothing')
    .safeParse(exported);
  if (parsed.success) return parsed.data as Plugin;
  const { path, message } = parsed.error.issues[0]!;
  throw usageError(`The plug-in ${name} is not valid. ${path.join('.') || 'default export'}: ${message}.`, SHAPE);
}

function register(name: string, plugin: Plugin): void {
  const taken = (what: string): Error =>
    usageError(`The plug-in ${name} adds ${what}, which already exists.`, 'Rename it, or leave one plug-in out.');
  for (const [scheme, open] of Object.entries(plugin.schemes ?? {})) {
    if (DIALECTS.some(({ schemes }) => schemes.some((known) => known.startsWith(`${scheme}:`))))
      throw taken(`the scheme ${scheme}`);
    DIALECTS.push({ schemes: [`${scheme}:`], load: async () => checkResult(name, scheme, open) });
  }
  for (const [strategy, splitter] of Object.entries(plugin.splitters ?? {})) {
    if ([...STRATEGIES, ...splitters.keys()].includes(strategy)) throw taken(`the strategy ${strategy}`);
    splitters.set(strategy, splitter);
  }
}

type Open = NonNullable<Plugin['schemes']>[string];

function checkResult(name: string, scheme: string, open: Open): Open {
  const remedy = 'Its function must return what createDatabase returns, and throw only QueryBasketError.';
  return (url, options) => {
    let database;
    try {
      database = open(url, options);
    } catch (error) {
      if (error instanceof Error && 'remedy' in error) throw error;
      // Its message is left out, as it may quote the URL's password.
      const kind = error instanceof Error ? error.name : 'a value';
      throw usageError(`The plug-in ${name} threw ${kind} for the ${scheme}: URL.`, `Check the URL. ${remedy}`);
    }
    if (typeof database?.extract === 'function') return database;
    throw usageError(`The plug-in ${name} gave no database for the ${scheme}: URL.`, remedy);
  };
}
