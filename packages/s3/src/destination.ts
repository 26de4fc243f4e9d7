import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import { invalidOption, type Destination } from '@querybasket/core/sink-kit';
import { s3Store } from './store.js';

/** The key is taken as it is written, as the AWS command line takes it: no percent-decoding, no query. */
const S3_URL = /^s3:\/\/([\w.-]+)(?:\/(.*))?$/s;
/** A key has up to 1,024 bytes, and a run's drafts add about 120 to the destination's. */
const MAX_PATH_BYTES = 900;

/** `s3://bucket/folder/` gets parts and a manifest, and `s3://bucket/name.csv` one object. */
export function s3(url: string, options: S3ClientConfig = {}): Destination {
  const [, bucket, path = ''] = S3_URL.exec(url) ?? [];
  if (bucket === undefined) {
    throw invalidOption(
      'The S3 URL is not of the form s3://BUCKET/KEY.',
      'Give credentials and the endpoint as AWS_* variables or options, not in the URL.',
    );
  }
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) {
    throw invalidOption(`The S3 key is longer than ${MAX_PATH_BYTES} bytes.`, 'Choose a shorter one.');
  }
  const file = /[^/]+\.\w+$/.exec(path)?.[0];
  const folder = file === undefined ? path.replace(/([^/])$/, '$1/') : path.slice(0, -file.length);
  return {
    store: s3Store(new S3Client({ ...defaults(options), ...options }), bucket, folder),
    file,
    recipe: { module: import.meta.url, options: { url, options } },
  };
}

export default function rebuild({ url, options }: { url: string; options: S3ClientConfig }): Destination {
  return s3(url, options);
}

function defaults({ endpoint }: S3ClientConfig): S3ClientConfig {
  const compatibleServer = Boolean(endpoint ?? process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL);
  return {
    followRegionRedirects: true,
    // The SDK would wait for ever on a silent connection.
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
    // Other servers seldom have a host name for each bucket, or regions.
    ...(compatibleServer && { forcePathStyle: true, region: process.env.AWS_REGION ?? 'us-east-1' }),
  };
}
