import { QueryBasketError } from '../errors.js';

/** How one engine's URLs are written. */
export interface UrlForm {
  /** The usual one first. */
  schemes: readonly string[];
  /** Such as `db://user:password@host:1234/database`. */
  example: string;
  /** By name, what each parameter's value must match. */
  parameters: Readonly<Record<string, RegExp>>;
}

/** Decoded. A part that is left out or empty is undefined. */
export interface UrlParts {
  user?: string;
  password?: string;
  host?: string;
  port?: number;
  /** Without its first slash. */
  path?: string;
  parameters: Record<string, string | undefined>;
}

export const ANY_TEXT = /^[^\0]*$/;
export const TRUE_OR_FALSE = /^(true|false)$/;

/** `new URL` refuses a user or a port with no host, which engines' clients take for the default host. */
const PARTS = /^(?:([^:/?]*)(?::([^/?]*))?@)?(?:\[([^\]]*)\]|([^:/?]*))(?::([^/?]*))?(?:\/([^?]*))?(?:\?(.*))?$/s;

/** No error repeats any part that could be the password. */
export function parseUrl(text: string, form: UrlForm): UrlParts {
  const [, scheme = '', rest = ''] = /^(\w+):\/\/(.*)$/s.exec(text.trim()) ?? [];
  if (!form.schemes.includes(scheme.toLowerCase())) throw invalidUrl(form, `does not begin with ${form.schemes[0]}://`);
  const [, user, password, bracketed, name, port, path, query = ''] = PARTS.exec(rest) ?? [];
  // The part of a password after such a mark would be taken for something that errors may name.
  if (rest.includes('#') || path?.includes('@') || /(^|&)[^=&]*@/.test(query)) {
    throw invalidUrl(form, 'has a /, ?, @ or # out of place');
  }
  const host = decode(bracketed ?? name, form);
  if (`${host}${port}`.includes(',')) throw invalidUrl(form, 'names several hosts', 'Name one server.');
  if ((bracketed ?? name) === undefined || !/^(\/.*|[^\s;\\@[\]]*)$/.test(host ?? '')) {
    throw invalidUrl(form, 'has no valid host');
  }
  if (port && !isPort(port)) throw invalidUrl(form, 'has no valid port');
  return {
    user: decode(user, form),
    password: decode(password, form),
    host,
    port: port ? Number(port) : undefined,
    path: decode(path, form),
    parameters: parseParameters(query, form),
  };
}

export function isPort(port: string | number): boolean {
  return /^\d+$/.test(String(port)) && Number(port) >= 1 && Number(port) <= 65_535;
}

export function invalidUrl(
  form: UrlForm,
  fault: string,
  remedy: string = `Write it as ${form.example}, and percent-encode any / ? # @ or % in a part.`,
): QueryBasketError {
  return new QueryBasketError('INVALID_URL', `The database URL ${fault}.`, { remedy });
}

function parseParameters(query: string, form: UrlForm): UrlParts['parameters'] {
  const parameters: UrlParts['parameters'] = {};
  for (const [name, value] of new URLSearchParams(query.replaceAll('+', '%2B'))) {
    if (!Object.hasOwn(form.parameters, name)) {
      // Before an @, the name may be the middle of a password.
      const shown = query.includes('@') ? '' : ` "${name}"`;
      throw invalidUrl(
        form,
        `has an unknown parameter${shown}`,
        `Use only ${Object.keys(form.parameters).join(', ')}.`,
      );
    }
    if (!form.parameters[name]!.test(value)) {
      throw invalidUrl(form, `has a wrong value for ${name}`, "The engine's page in the manual lists the values.");
    }
    parameters[name] = value;
  }
  return parameters;
}

function decode(part: string | undefined, form: UrlForm): string | undefined {
  if (part?.includes('%00')) throw invalidUrl(form, 'holds the NUL character');
  try {
    return part ? decodeURIComponent(part) : undefined;
  } catch {
    throw invalidUrl(form, 'has a % out of place');
  }
}
