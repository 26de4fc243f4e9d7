import { getMessage, QueryBasketError } from '@querybasket/core/sink-kit';

const NETWORK_CODES = /^E(CONNREFUSED|CONNRESET|PIPE|TIMEDOUT|AI_AGAIN|NOTFOUND|HOSTUNREACH|NETUNREACH)$/;
/** The second comes as a 400. The third meets the SDK's second try at completing an upload, after a lost answer. */
const PASSING_NAMES = ['TimeoutError', 'RequestTimeout', 'NoSuchUpload'];
const PASSING_STATUSES = [408, 409, 429, 500, 502, 503, 504];
export const NEEDS_CONDITIONS = 'Use a server that has conditional writes (If-None-Match).';
const CHECK_KEYS = 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the profile or role in use.';
const REMEDIES = new Map([
  ['NoSuchBucket', 'Create the bucket, or correct its name.'],
  ['CredentialsProviderError', CHECK_KEYS],
  ['InvalidAccessKeyId', CHECK_KEYS],
  ['SignatureDoesNotMatch', CHECK_KEYS],
  ['ExpiredToken', CHECK_KEYS],
  ['RequestTimeTooSkewed', "Correct this machine's clock."],
  ['NotImplemented', NEEDS_CONDITIONS],
]);
const FORBIDDEN = `${CHECK_KEYS} It needs to get, put, delete and list objects, and to abort uploads.`;

interface SdkError {
  name?: string;
  code?: string;
  $metadata?: { httpStatusCode?: number; attempts?: number };
}

export function getHttpStatus(error: unknown): number | undefined {
  return (error as SdkError).$metadata?.httpStatusCode;
}

export function wasRetried(error: unknown): boolean {
  return ((error as SdkError).$metadata?.attempts ?? 1) > 1;
}

/** A missing bucket is also a 404, but it is an error. */
export function isMissingKey(error: unknown): boolean {
  return getHttpStatus(error) === 404 && (error as SdkError).name !== 'NoSuchBucket';
}

export function storeFailed(place: string, error: unknown): QueryBasketError {
  if (error instanceof QueryBasketError) return error;
  const { name = '', code = '' } = error as SdkError;
  const status = getHttpStatus(error) ?? 0;
  // An answer to HEAD has no body, and so no message. The SDK's error is not kept: it can hold the signed request.
  const cause = status > 0 ? `${name === 'Unknown' ? '' : `${name}, `}HTTP ${status}` : getMessage(error) || code;
  return new QueryBasketError('OUTPUT_FAILED', `Cannot use ${place}: ${cause}.`, {
    remedy: REMEDIES.get(name) ?? (status === 403 ? FORBIDDEN : 'Check the endpoint, the region and the network.'),
    transient: NETWORK_CODES.test(code) || PASSING_NAMES.includes(name) || PASSING_STATUSES.includes(status),
  });
}

/** For an answer that the SDK accepts, but that S3 would not give. */
export function unfitServer(place: string, fault: string, remedy: string): QueryBasketError {
  return new QueryBasketError('OUTPUT_FAILED', `Cannot use ${place}: the server ${fault}.`, { remedy });
}
