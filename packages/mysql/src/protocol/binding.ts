import type { Parameter } from '@querybasket/core/dialect-kit';
import { COMMAND, TYPE } from './packets.js';
import { checkedTime, finiteFloat } from '../sql/parameters.js';
import { checkedDecimal } from '../sql/syntax.js';

const UNSIGNED = 0x80_00;

type Bound = [type: number, ...content: Buffer[]];

/** Runs a prepared statement. A timestamptz must already be converted to the session's local time. */
export function executeCommand(statementId: number, parameters: readonly Parameter[]): Buffer {
  const head = Buffer.from([COMMAND.execute, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
  head.writeUInt32LE(statementId, 1);
  if (parameters.length === 0) return head;
  const nulls = Buffer.alloc(Math.ceil(parameters.length / 8));
  const types = Buffer.alloc(1 + parameters.length * 2, 1);
  const values = parameters.flatMap(({ type, text }, at) => {
    if (text === null) nulls[at >> 3]! |= 1 << (at & 7);
    const [wireType, ...content]: Bound = text === null ? [TYPE.null] : bind(type, text);
    types.writeUInt16LE(wireType, 1 + at * 2);
    return content;
  });
  return Buffer.concat([head, nulls, types, ...values]);
}

function bind(type: Parameter['type'], text: string): Bound {
  if (type === 'text' || type === 'json') return counted(TYPE.varString, Buffer.from(text));
  if (type === 'bytes') return counted(TYPE.blob, Buffer.from(text, 'hex'));
  if (type.startsWith('decimal')) return counted(TYPE.decimal, Buffer.from(checkedDecimal(text)));
  if (type === 'date') return dateTime(TYPE.date, text);
  if (type.startsWith('timestamp')) return dateTime(TYPE.datetime, text);
  if (type.startsWith('time')) return time(text);
  const bytes = Buffer.allocUnsafe(8);
  if (type.startsWith('float')) {
    bytes.writeDoubleLE(finiteFloat(type, text));
    return [TYPE.double, bytes];
  }
  bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(type === 'bool' ? text === 'true' : text)));
  return [TYPE.longlong | (type === 'uint64' ? UNSIGNED : 0), bytes];
}

function counted(type: number, content: Buffer): Bound {
  if (content.length < 251) return [type, Buffer.from([content.length]), content];
  const length = Buffer.alloc(9, 0xfe);
  length.writeBigUInt64LE(BigInt(content.length), 1);
  return [type, length, content];
}

function dateTime(type: number, text: string): Bound {
  const { numbers, microseconds } = splitTime(text);
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = numbers;
  const date = [year, year >> 8, month, day];
  if (type === TYPE.date) return counted(type, Buffer.from(date));
  return counted(type, Buffer.from([...date, hour, minute, second, ...microseconds]));
}

function time(text: string): Bound {
  const { numbers, microseconds } = splitTime(text);
  const [hour = 0, minute = 0, second = 0] = numbers;
  return counted(
    TYPE.time,
    Buffer.from([0, Math.floor(hour / 24), 0, 0, 0, hour % 24, minute, second, ...microseconds]),
  );
}

function splitTime(text: string): { numbers: number[]; microseconds: Buffer } {
  const [whole = '', fraction = ''] = checkedTime(text).split('.');
  const microseconds = Buffer.alloc(4);
  microseconds.writeUInt32LE(Number(fraction.padEnd(6, '0')));
  return { numbers: whole.split(/\D/).map(Number), microseconds };
}
