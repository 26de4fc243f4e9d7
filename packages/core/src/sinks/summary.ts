import type { ExtractSummary } from '../contracts/database.js';
import type { Dataset, RunPlan } from '../contracts/run.js';

interface Delivered extends Partial<Pick<Dataset, 'basket'>>, Omit<RunPlan, 'datasets'> {
  rows: number;
  bytes: number;
  resumedPages?: number;
}

export function summarise({ basket, consistency, readAt, rows, bytes, resumedPages = 0 }: Delivered): ExtractSummary {
  return {
    rows,
    bytes,
    pages: basket?.pages.length ?? 1,
    resumedPages,
    strategy: basket?.strategy ?? 'stream',
    reason: basket?.reason ?? 'The rows came as one stream.',
    consistency: consistency.mode,
    consistencyReason: consistency.reason,
    readAt,
  };
}
