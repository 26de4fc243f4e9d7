import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { messageOf, QueryBasketError } from '@querybasket/core/internal';
import { libpqSetting, type Connection } from './connection.js';

export type TlsChoice = boolean | ConnectionOptions;

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

/** What to try, in order, with libpq's meaning of each `sslmode`. */
export function tlsChoices(connection: Connection, overUnixSocket: boolean): TlsChoice[] {
  const { ssl } = connection.driver;
  if (ssl !== undefined && connection.libpq.sslmode === undefined) return [typeof ssl === 'object' ? { ...ssl } : ssl];
  const systemRoots = libpqSetting(connection, 'sslrootcert') === 'system';
  const mode = libpqSetting(connection, 'sslmode') ?? (systemRoots ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode)) throw invalid(`There is no sslmode "${mode}".`, `Use one of ${MODES.join(', ')}.`);
  if (systemRoots && mode !== 'verify-full') {
    throw invalid(`With public authorities, sslmode=${mode} proves nothing.`, 'Use sslmode=verify-full.');
  }
  if (mode === 'disable' || overUnixSocket) return [false];

  const own = typeof ssl === 'object' ? ssl : {};
  const ca = own.ca ?? (systemRoots ? undefined : fileOf(connection, 'sslrootcert', 'root.crt'));
  if (mode === 'verify-ca' && !ca) {
    throw invalid('sslmode=verify-ca needs the certificate of an authority.', 'Add sslrootcert=FILE to the URL.');
  }
  const secure: ConnectionOptions = {
    ...own,
    ca,
    crl: own.crl ?? fileOf(connection, 'sslcrl', 'root.crl'),
    cert: own.cert ?? fileOf(connection, 'sslcert', 'postgresql.crt'),
    key: own.key ?? fileOf(connection, 'sslkey', 'postgresql.key'),
    passphrase: own.passphrase ?? libpqSetting(connection, 'sslpassword'),
    rejectUnauthorized: mode === 'verify-full' || ca !== undefined,
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (mode === 'allow') return [false, secure];
  return mode === 'prefer' ? [secure, false] : [secure];
}

function fileOf(
  connection: Connection,
  name: 'sslrootcert' | 'sslcrl' | 'sslcert' | 'sslkey',
  usualName: string,
): string | undefined {
  const usual = join(homedir(), '.postgresql', usualName);
  const path = libpqSetting(connection, name) ?? (existsSync(usual) ? usual : undefined);
  try {
    return path && readFileSync(path, 'utf8');
  } catch (error) {
    throw invalid(`The ${name} file cannot be read: ${messageOf(error)}.`, 'Check its path and permissions.');
  }
}

function invalid(message: string, remedy: string): QueryBasketError {
  return new QueryBasketError('INVALID_OPTION', message, { remedy });
}
