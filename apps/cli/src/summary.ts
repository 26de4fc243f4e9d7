import type { ExtractSummary } from '@querybasket/core';
import { withFlags } from './flag-names.js';
import { count, digits, duration, size } from './quantities.js';

export function describeExtract(summary: ExtractSummary, where: string, milliseconds: number): string {
  const { rows, bytes, pages, resumedPages, strategy, reason, consistency, consistencyReason } = summary;
  const resumed = resumedPages > 0 ? ` (${digits(resumedPages)} finished earlier)` : '';
  const amount = `${count(rows, 'row')} (${size(bytes)})`;
  return [
    resumedPages === pages
      ? `Read nothing: ${where} has all of its ${amount}. ${describeAge(summary.readAt)}`
      : `Wrote ${amount} to ${where} in ${duration(milliseconds)}.`,
    `  Pages:       ${digits(pages)}${resumed}`,
    `  Strategy:    ${strategy}. ${withFlags(reason)}`,
    `  Consistency: ${consistency}. ${withFlags(consistencyReason)}`,
  ].join('\n');
}

export function describeAge(readAt: string | undefined): string {
  if (readAt === undefined) return 'Its manifest does not say when the data was read.';
  return `The data was read ${duration(Math.max(0, Date.now() - Date.parse(readAt)))} ago, at ${readAt}.`;
}
