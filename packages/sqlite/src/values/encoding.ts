/** What `PRAGMA encoding` gives: how text is stored, and so what `hex` and a cast to BLOB show. */
export type Encoding = 'UTF-8' | 'UTF-16le' | 'UTF-16be';

export function encodeText(text: string, encoding: Encoding): Buffer {
  const bytes = Buffer.from(text, encoding === 'UTF-8' ? 'utf8' : 'utf16le');
  return encoding === 'UTF-16be' ? bytes.swap16() : bytes;
}

export function decodeText(bytes: Uint8Array, encoding: Encoding): string {
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}

/**
 * Matches text that may differ from what is stored. The driver puts U+FFFD for bytes that are not UTF-8, and SQLite
 * joins a lone UTF-16 surrogate to whatever follows it.
 */
export function doubtfulText(encoding: Encoding): RegExp {
  return encoding === 'UTF-8' ? /\ufffd/ : /[\ud800-\udfff\ufffd]/;
}
