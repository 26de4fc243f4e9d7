import type { Session } from '../contracts/dialect.js';

/** `own` wins, in any letter case, as servers fold the names of settings. */
export function overlay(recorded: Session, own: Session = {}): Session {
  const ownNames = new Set(Object.keys(own.settings ?? {}).map((name) => name.toLowerCase()));
  const others = Object.entries(recorded.settings ?? {}).filter(([name]) => !ownNames.has(name.toLowerCase()));
  return { role: own.role ?? recorded.role, settings: { ...Object.fromEntries(others), ...own.settings } };
}
