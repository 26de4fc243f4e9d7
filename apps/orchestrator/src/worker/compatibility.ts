import { QueryBasketError, type Connections, type Plan, type Session } from '@querybasket/core/engine';

/** A job never chooses a role, and workers that would see different rows do not share a run. */
export function assertOwnSession({ options }: Connections, { role, settings = {} }: Session): void {
  const own = options.session ?? {};
  const differs = ([name, value]: [string, string]): boolean => settings[name] !== value;
  const differing = role === own.role ? Object.entries(own.settings ?? {}).find(differs)?.[0] : 'role';
  if (differing === undefined) return;
  throw new QueryBasketError('INVALID_JOB', `The run and this worker's session differ in ${differing}.`, {
    remedy: 'Give the database the same session on every worker. To use a second session, serve it under another name.',
  });
}

export function assertSameDialect({ dialect }: Plan, { dialect: own }: Connections): void {
  if (dialect !== own.name) throw anotherDatabase(`is for ${dialect}, and this worker has ${own.name}`);
}

/** `identity` is as `Reader.check` gives it. */
export function assertSameDatabase({ database }: Plan, identity: string | undefined): void {
  if (database !== identity) throw anotherDatabase("was planned on a different database from this worker's");
}

function anotherDatabase(fault: string): QueryBasketError {
  return new QueryBasketError('INVALID_JOB', `The run ${fault}.`, {
    remedy: 'Make sure that the name means the same database on every worker.',
  });
}
