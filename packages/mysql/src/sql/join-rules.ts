import type { JoinRules } from '@querybasket/core/dialect-kit';
import type { Flavour } from '../flavour.js';

export function createJoinRules({ exactCollation }: Flavour): JoinRules {
  return {
    exact: (sql) => `(CONVERT(${sql} USING utf8mb4) COLLATE ${exactCollation})`,
    collate(sql, { collation }, imposed) {
      const [name, characterSet] = /^([a-z\d]+)\w*$/.exec(collation?.name ?? '') ?? [];
      if (!name || (imposed && characterSet !== 'utf8mb4')) return undefined;
      return `(CONVERT(${sql} USING ${characterSet}) COLLATE ${name})`;
    },
    sortsByPosition: ({ native }) => native === 'enum' || native === 'set',
    concatenate: (left, right) => `CONCAT(${left}, ${right})`,
    length: (sql) => `CHAR_LENGTH(${sql})`,
    truncatesQuotient: false,
    narrowsQuoted: false,
    float: (sql) => `(${sql} + 0e0)`,
    onlyCarries: (type) => /^(decimal$|timestamptz)|_ns$/.test(type),
    keyCrc32(key) {
      // Adding 0 takes away ZEROFILL.
      const texts = key.map(({ sql, text }) => `RTRIM(CONVERT(${text ? sql : `${sql} + 0`} USING utf8mb4))`);
      return `CRC32(CONCAT(${texts.map((text) => `CAST(${text} AS BINARY)`).join(", x'00', ")}))`;
    },
    commitsOnCreate: true,
    dependants: `SELECT CONCAT('a foreign key of ', TABLE_NAME) AS name FROM information_schema.REFERENTIAL_CONSTRAINTS
      WHERE UNIQUE_CONSTRAINT_SCHEMA = DATABASE() AND REFERENCED_TABLE_NAME = :table
      AND NOT (CONSTRAINT_SCHEMA = DATABASE() AND TABLE_NAME = :table)`,
  };
}
