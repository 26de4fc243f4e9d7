import { readFileSync } from 'node:fs';
import { invalidOption, getMessage } from '@querybasket/core/dialect-kit';
import type { Connection, DriverOptions, TlsParameter } from './connection.js';

const MODES = ['DISABLED', 'PREFERRED', 'REQUIRED', 'VERIFY_CA', 'VERIFY_IDENTITY'];

/** The TLS settings to try, in order. Each `ssl-mode` means what it means to the mysql client. Undefined is no TLS. */
export function listTlsAttempts({ driver, tls }: Connection): DriverOptions['ssl'][] {
  if (driver.ssl !== undefined) return [typeof driver.ssl === 'object' ? { ...driver.ssl } : driver.ssl];
  const usual = tls['ssl-ca'] ? 'VERIFY_IDENTITY' : driver.socketPath ? 'DISABLED' : 'PREFERRED';
  const mode = tls['ssl-mode']?.toUpperCase() ?? usual;
  if (!MODES.includes(mode)) throw invalidOption(`There is no ssl-mode "${mode}".`, `Use one of ${MODES.join(', ')}.`);
  if (mode === 'DISABLED') return [undefined];

  const file = (name: TlsParameter): string | undefined => {
    try {
      return tls[name] && readFileSync(tls[name], 'utf8');
    } catch (error) {
      throw invalidOption(`The ${name} file cannot be read: ${getMessage(error)}.`, 'Check its path and permissions.');
    }
  };
  const ca = file('ssl-ca');
  if (mode === 'VERIFY_CA' && !ca) {
    throw invalidOption('ssl-mode=VERIFY_CA needs the certificate of an authority.', 'Add ssl-ca=FILE to the URL.');
  }
  const verifyIdentity = mode === 'VERIFY_IDENTITY';
  const rejectUnauthorized = verifyIdentity || Boolean(ca);
  const versions = tls['tls-version']?.replace(/tlsv/gi, 'TLSv').split(',').sort();
  const range = { minVersion: versions?.[0], maxVersion: versions?.at(-1) };
  const secure = { ca, cert: file('ssl-cert'), key: file('ssl-key'), rejectUnauthorized, verifyIdentity, ...range };
  return mode === 'PREFERRED' && !ca ? [secure, undefined] : [secure];
}
