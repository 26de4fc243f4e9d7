import type { Measurement } from './measure.js';
import type { Formula } from './scenario.js';

export const SECONDS: Formula = { quantity: 'Seconds', compute: ({ seconds }) => seconds };

/** For a contender whose probe is `countPages`. */
export const PAGES: Formula = { quantity: 'Pages', compute: ({ probed = NaN }) => probed };

export const TIME_RATIO = compare('Time ratio', 'seconds');
export const CPU_RATIO = compare('Client CPU ratio', 'cpuSeconds');
export const SIZE_RATIO = compare('File size ratio', 'bytes');

function compare(quantity: string, figure: keyof Measurement): Formula {
  return { quantity, compute: (own, other) => (own[figure] ?? NaN) / (other[figure] ?? NaN) };
}
