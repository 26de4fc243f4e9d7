import { join } from 'node:path';
import { readSettingsFile, unsupportedSetting } from '@querybasket/core/dialect-kit';
import type { Connection } from './connection.js';

const PROTECTION = /^(SQLNET\.(?:ENCRYPTION|CRYPTO_CHECKSUM)_CLIENT)\s*=[\s("']*REQUIRED/im;
const DEFAULT_DOMAIN = /^(NAMES\.DEFAULT_DOMAIN)\s*=/im;
const DIRECTORY_FIRST = /^(NAMES\.DIRECTORY_PATH)\s*=[\s(]*(?:LDAP|NIS)/im;

/** Thin mode never reads sqlnet.ora. This refuses what it says about encryption, or about where an alias leads. */
export function assertSqlnetFollowed({ driver, thick }: Connection): void {
  const { TNS_ADMIN, ORACLE_HOME } = process.env;
  const directory = driver.configDir || TNS_ADMIN || (ORACLE_HOME && join(ORACLE_HOME, 'network', 'admin'));
  if (thick || !directory) return;
  const file = join(directory, 'sqlnet.ora');
  const text = readSettingsFile(file)?.toString() ?? '';
  const target = driver.connectString ?? driver.connectionString ?? '';
  const isAlias = /^[\w.-]+$/.test(target);
  const patterns = [
    ...(/tcps/i.test(target) ? [] : [PROTECTION]),
    ...(isAlias ? [DIRECTORY_FIRST] : []),
    ...(isAlias && !target.includes('.') ? [DEFAULT_DOMAIN] : []),
  ];
  const setting = patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  if (!setting) return;
  throw unsupportedSetting(
    `In Thin mode, ${setting}`,
    file,
    "Add thick=true to the URL, to use Oracle's client libraries.",
  );
}
