import type { ExtractSummary } from '@querybasket/core';
import { count, digits, duration, size } from './quantities.js';

export function describeExtract(summary: ExtractSummary, where: string, milliseconds: number): string {
  const { rows, bytes, pages, resumedPages, strategy, reason, consistency, consistencyReason } = summary;
  const resumed = resumedPages > 0 ? ` (${digits(resumedPages)} finished earlier)` : '';
  return [
    `Wrote ${count(rows, 'row')} (${size(bytes)}) to ${where} in ${duration(milliseconds)}.`,
    `  Pages:       ${digits(pages)}${resumed}`,
    `  Strategy:    ${strategy}. ${reason}`,
    `  Consistency: ${consistency}. ${consistencyReason}`,
  ].join('\n');
}
