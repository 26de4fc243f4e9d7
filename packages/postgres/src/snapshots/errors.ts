import { QueryBasketError } from '@querybasket/core/dialect-kit';

/** `change` reads like "table public.orders was renamed". */
export function catalogChanged(change: string): QueryBasketError {
  const message = `The ${change} after the snapshot began. The query depends on it, so its rows would not come from one snapshot.`;
  return new QueryBasketError('SNAPSHOT_LOST', message, {
    remedy:
      'Start again once the change is finished. In withSnapshot, list the queries, so that their tables are locked.',
  });
}

export function outsideSnapshot(source: string): QueryBasketError {
  return new QueryBasketError('SNAPSHOT_UNAVAILABLE', `The query reads ${source}, which no snapshot covers.`, {
    remedy: 'Read it in one stream outside withSnapshot, or copy its rows to an ordinary table first.',
  });
}
