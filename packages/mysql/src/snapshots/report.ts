// Reads SHOW ENGINE INNODB STATUS. It quotes other sessions' statements, so what should occur once is counted.

/** InnoDB shows a transaction that has written nothing by an address, or by a number from here up. */
const READ_ONLY_IDS = 2 ** 48;

export interface Transactions {
  /** The next transaction id. */
  counter: string;
  /** The ids of the transactions that have written and are yet to end. */
  writers: string[];
  /** One of them may be about to commit, or be part of the way through. */
  ending: boolean;
}

/** Undefined where the report is cut short, or ambiguous. */
export function parseTransactions(report: string): Transactions | undefined {
  const counters = [...report.matchAll(/^Trx id counter (\d+)$/gm)];
  if (counters.length !== 1 || !isWhole(report)) return undefined;
  const writers = [...report.matchAll(/^---TRANSACTION (\d+), (?!not started)(.*)/gm)].filter(
    ([, id]) => Number(id) < READ_ONLY_IDS,
  );
  return {
    counter: counters[0]![1]!,
    writers: writers.map(([, id]) => id!).sort(),
    ending: writers.some(([, , state]) => !/^ACTIVE \d+ sec(?!.*commit)/.test(state!)),
  };
}

/**
 * The id below which an idle connection sees every transaction, provided that it sees no other. MariaDB prints the two
 * limits of each read view: it sees all below the lower one, and none from the upper one on. The lower one is itself
 * unseen, so limits at most one apart leave nothing to the view's unprinted list. MySQL does not list such connections.
 */
export function findViewLimit(report: string, connectionId: string): string | undefined {
  const [, own, ...copies] = report.split(`\nMariaDB thread id ${connectionId}, `);
  if (own === undefined || copies.length > 0 || !isWhole(report)) return undefined;
  const [, upper, lower] = /^.*\nTrx read view will not see trx with id >= (\d+), sees < (\d+)\n/.exec(own) ?? [];
  return lower && BigInt(upper!) - BigInt(lower) <= 1n ? lower : undefined;
}

function isWhole(report: string): boolean {
  return report.includes('END OF INNODB MONITOR OUTPUT') && !report.includes('... truncated...');
}
