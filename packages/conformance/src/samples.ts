import type { ScalarType } from '@querybasket/core';
import type { Family } from './cells.js';
import { HOSTILE_TEXT } from './fixtures.js';

export interface Sample {
  type: ScalarType;
  family: Family;
  /** In the text form of a Parameter. Every engine holds the first. */
  texts: readonly string[];
}

/** Values at the edges of each type. Dates keep to the years that every engine takes. */
export const SAMPLES: readonly Sample[] = [
  { type: 'bool', family: 'bool', texts: ['true', 'false'] },
  { type: 'int16', family: 'text', texts: ['7', '-32768', '32767'] },
  { type: 'int32', family: 'text', texts: ['7', '-2147483648', '2147483647'] },
  { type: 'int64', family: 'text', texts: ['9007199254740993', '-9223372036854775808', '9223372036854775807'] },
  { type: 'uint64', family: 'text', texts: ['0', '9223372036854775809', '18446744073709551615'] },
  { type: 'float32', family: 'float32', texts: ['1.5', '0.1', '16777215', '-3.4028234e38'] },
  { type: 'float64', family: 'float64', texts: ['1.5', '0.30000000000000004', '-1.7976931348623157e308', '1e-300'] },
  { type: 'decimal(9,2)', family: 'decimal', texts: ['8.35', '-0.01', '9999999.99'] },
  { type: 'decimal(38,18)', family: 'decimal', texts: ['3000', '-98765432109876543210.000000000000000007'] },
  { type: 'decimal', family: 'decimal', texts: ['2.5', '-1234567890123456789012.0000000000000001'] },
  { type: 'text', family: 'text', texts: ['plain', ...HOSTILE_TEXT, 'NULL', '\\N', '007', ' padded '] },
  { type: 'json', family: 'text', texts: ['[]', '{"k": 9007199254740995}', '["a\\"b"]'] },
  { type: 'bytes', family: 'bytes', texts: ['61', '00ff275c0a80'] },
  { type: 'date', family: 'time', texts: ['2031-02-03', '1969-12-31', '1600-02-29', '9999-12-31'] },
  { type: 'time', family: 'time', texts: ['00:00:00', '23:59:59.999999'] },
  { type: 'time_ns', family: 'time', texts: ['04:05:06', '23:59:59.999999999'] },
  { type: 'timestamp', family: 'time', texts: ['2021-03-14T02:30:00', '1969-12-31T23:59:59.999999'] },
  { type: 'timestamp_ns', family: 'time', texts: ['2021-03-14T02:30:00', '2031-02-03T04:05:06.700100001'] },
  { type: 'timestamptz', family: 'time', texts: ['2031-02-03T04:05:06Z', '1969-12-31T23:59:59.000001Z'] },
  { type: 'timestamptz_ns', family: 'time', texts: ['2031-02-03T04:05:06Z', '2031-02-03T04:05:06.700100001Z'] },
];
