import { QueryBasketError, type Destination } from '@querybasket/core';

/** The same destination, except that a worker which wakes to find itself replaced cannot change it. */
export function fenced(destination: Destination, isCurrent: () => Promise<boolean>): Destination {
  const { store } = destination;
  const whileCurrent = async <T>(change: () => Promise<T>): Promise<T> => {
    if (!(await isCurrent())) throw takenOver();
    return change();
  };
  return {
    ...destination,
    store: {
      ...store,
      write: (name, chunks) => whileCurrent(() => store.write(name, chunks)),
      create: (name, content) => whileCurrent(() => store.create(name, content)),
      move: (from, to) => whileCurrent(() => store.move(from, to)),
      remove: (name) => whileCurrent(() => store.remove(name)),
    },
  };
}

export function takenOver(): QueryBasketError {
  return new QueryBasketError('RUN_CLOSED', 'Another worker has taken over the run.', {
    remedy: 'If this worker was only slow, raise lockDuration.',
  });
}
