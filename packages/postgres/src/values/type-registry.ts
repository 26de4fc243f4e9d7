import type { Channel } from '../protocol/channel.js';
import { BUILT_IN_TYPES, formatNativeType, withoutModifier, type PgType } from './types.js';

/**
 * Follows each type through domains, and through one array, to the type at the end. Unquoted, `char` and `bit` would
 * mean a length of 1.
 */
const RESOLVE = `
WITH RECURSIVE chain (asked, oid, delimiter, depth) AS (
  SELECT asked, asked, NULL::text, 0 FROM pg_catalog.unnest($1::oid[]) asked
  UNION ALL
  SELECT chain.asked, CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
    CASE t.typtype WHEN 'd' THEN chain.delimiter ELSE t.typdelim::text END, chain.depth + 1
  FROM chain JOIN pg_catalog.pg_type t ON t.oid = chain.oid
  WHERE t.typtype = 'd' OR (t.typoutput = 'pg_catalog.array_out'::regproc AND chain.delimiter IS NULL)
)
SELECT DISTINCT ON (asked) asked, chain.oid, delimiter, t.typtype = 'e',
  CASE n.nspname WHEN 'pg_catalog' THEN '' ELSE pg_catalog.quote_ident(n.nspname) || '.' END
    || CASE WHEN n.nspname = 'pg_catalog' AND t.typname NOT IN ('char', 'bit') THEN t.typname::text
      ELSE pg_catalog.quote_ident(t.typname) END
FROM chain JOIN pg_catalog.pg_type t ON t.oid = chain.oid JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace
ORDER BY asked, depth DESC`;

/** Caches the types that one connection has seen. The meaning of an oid never changes. */
export class TypeRegistry {
  private readonly channel: Channel;
  private readonly byOid = new Map(BUILT_IN_TYPES);
  private readonly byNative = new Map([...BUILT_IN_TYPES.values()].map((type) => [formatNativeType(type), type]));

  constructor(channel: Channel) {
    this.channel = channel;
  }

  withOid(oid: number): PgType | undefined {
    return this.byOid.get(oid);
  }

  named(native: string): PgType | undefined {
    return this.byNative.get(withoutModifier(native));
  }

  async learn(oids: readonly number[]): Promise<PgType[]> {
    const unknown = oids.filter((oid) => !this.byOid.has(oid));
    type Row = [string, string, string | null, string, string];
    const rows = unknown.length > 0 ? await this.channel.query<Row>(RESOLVE, [`{${unknown.join(',')}}`]) : [];
    for (const [asked, end, delimiter, isEnum, name] of rows) {
      const known = BUILT_IN_TYPES.get(Number(end));
      let type: PgType = { name, scalar: 'text' };
      if (isEnum === 't') type = { ...type, encoding: 'text', isEnum: true };
      else if (known && !known.delimiter) type = known;
      type = { ...type, delimiter: delimiter ?? undefined };
      this.byOid.set(Number(asked), type);
      this.byNative.set(formatNativeType(type), type);
    }
    // A type made after this connection's snapshot is not in the catalog that it sees.
    for (const oid of unknown) if (!this.byOid.has(oid)) this.byOid.set(oid, { name: 'unknown', scalar: 'text' });
    return oids.map((oid) => this.byOid.get(oid)!);
  }
}
