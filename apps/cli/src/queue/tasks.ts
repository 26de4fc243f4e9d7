import { pathToFileURL } from 'node:url';
import { usageError } from '../refusal.js';

/** Each function that the module exports by name, as a module of its own, which is what a thread can load. */
export async function loadTasks(path: string): Promise<Record<string, string>> {
  const url = pathToFileURL(path).href;
  const exported = (await import(url).catch((error: Error) => {
    throw usageError(`Could not load the tasks in ${path}: ${error.message}`, 'Give the path of an ES module.');
  })) as Record<string, unknown>;
  const names = Object.keys(exported).filter((name) => name !== 'default' && typeof exported[name] === 'function');
  if (names.length === 0) {
    throw usageError(`${path} exports no task.`, 'Export each by name: export async function name(page, { args }) {…}');
  }
  const wrapAsModule = (name: string): string =>
    `export { ${JSON.stringify(name)} as default } from ${JSON.stringify(url)}`;
  return Object.fromEntries(
    names.map((name) => [name, `data:text/javascript,${encodeURIComponent(wrapAsModule(name))}`]),
  );
}
