import type { Destination } from '../contracts/sink.js';

/** Where a run's files are in its store. Readers of datasets pass over names that begin with `_` or `.`. */
export interface RunLayout {
  /** Holds the parts and the manifest. For one output file, it is a hidden folder beside it. */
  root: string;
  manifest: string;
  allWork: string;
  /** Holds this run's drafts and commits. */
  work: string;
  /** Exists while the run takes commits. */
  open: string;
  commit(page: number): string;
}

export function layoutOfRun({ file }: Destination, runId = ''): RunLayout {
  const root = file === undefined ? '' : `.${file}.querybasket/`;
  const work = `${root}_querybasket/${runId}/`;
  return {
    root,
    manifest: `${root}_manifest.json`,
    allWork: `${root}_querybasket/`,
    work,
    open: `${work}open`,
    commit: (page) => `${work}${page}.commit`,
  };
}

/** Other tools' parts too, as a reader of the directory would take them along with ours. */
export const ANY_PART = /^part-\d{5}.*[^/]$/;
export const PART_NAME = /^part-\d{5}-\d{5,}\.\w+$/;

export function partName(page: number, sequence: number, extension: string): string {
  return `part-${String(page).padStart(5, '0')}-${String(sequence).padStart(5, '0')}${extension}`;
}
