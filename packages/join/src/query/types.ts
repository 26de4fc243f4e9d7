import { decimalType, parseLayout, type ColumnType } from '@querybasket/core/dialect-kit';

const WIDEST = 38;
const INTEGER_DIGITS: Partial<Record<ColumnType, number>> = { int16: 5, int32: 10, int64: 19, uint64: 20 };

/** Values of one kind can be compared. */
export function getKind(type: ColumnType): string {
  return /^(u?int|float|decimal)/.test(type) ? 'number' : type.replace(/_ns$/, '');
}

export function isInteger(type: ColumnType): boolean {
  return type in INTEGER_DIGITS;
}

export function isFloat(type: ColumnType): boolean {
  return type.startsWith('float');
}

export function isDecimal(type: ColumnType): boolean {
  return type.startsWith('decimal');
}

export function isTemporal(type: ColumnType): boolean {
  return /^(date|time)/.test(type);
}

/** Equal values have one canonical text on every engine. Floats and times are rounded or zoned as they are compared. */
export function isRoutable(type: ColumnType): boolean {
  return !isFloat(type) && ['number', 'text', 'date', 'bytes', 'bool'].includes(getKind(type));
}

/** The type that holds both, as SQL has it. Undefined for different kinds. */
export function commonType(left: ColumnType, right: ColumnType): ColumnType | undefined {
  if (left === right) return left;
  if (getKind(left) !== getKind(right)) return undefined;
  if (getKind(left) !== 'number') return left.endsWith('_ns') ? left : right;
  if (isFloat(left) || isFloat(right)) return 'float64';
  if (left === 'decimal' || right === 'decimal') return 'decimal';
  if (left.startsWith('int') && right.startsWith('int')) return left > right ? left : right;
  const whole = (type: ColumnType): number => INTEGER_DIGITS[type] ?? parseLayout(type).precision - getScale(type);
  const scale = Math.max(getScale(left), getScale(right));
  return decimalType(Math.max(whole(left), whole(right)) + scale, scale);
}

export function arithmeticType(operator: string, left: ColumnType, right: ColumnType): ColumnType {
  if (isFloat(left) || isFloat(right)) return 'float64';
  if (left === 'decimal' || right === 'decimal') return 'decimal';
  if (left.startsWith('int') && right.startsWith('int')) return 'int64';
  return decimalType(
    WIDEST,
    operator === '*' ? getScale(left) + getScale(right) : Math.max(getScale(left), getScale(right)),
  );
}

/** `decimals` where every node can add past 64 bits. */
export function sumType(type: ColumnType, decimals: boolean): ColumnType {
  return type === 'int64' && decimals ? decimalType(WIDEST, 0) : arithmeticType('+', type, type);
}

function getScale(type: ColumnType): number {
  return parseLayout(type).scale;
}
