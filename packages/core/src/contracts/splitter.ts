import type { Subject } from '../plan/subject.js';
import type { Plan } from './basket.js';

export interface Split extends Pick<Plan, 'strategy' | 'reason' | 'key'> {
  /** In order. Fewer than two means that the result fits one page. */
  pages: string[];
}

/** Turns a query into pages that keep the law, or gives the reason why it cannot, as a clause. */
export type Splitter = (subject: Subject) => Promise<Split | { declined: string }>;
