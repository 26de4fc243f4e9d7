import { AwsClient } from 'aws4fetch';
import { programOf } from './programs.js';
import { freePort, HOST, Sandbox, secret } from './sandbox.js';
import { addressOf, localControls, offeredControls, offeredFor, type Server, type ServerOptions } from './server.js';

export interface S3Server extends Server {
  /** `s3://<bucket>/` */
  url: string;
  /** Needs path-style requests. */
  endpoint: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
  bucket: string;
  /** The same as AWS_* variables, for a child process. */
  env: Record<string, string>;
  /** A signed request for a key or query in the bucket, independent of the AWS SDK. */
  request(path: string, init?: RequestInit): Promise<Response>;
}

type Bucket = Omit<S3Server, 'stop' | 'restart' | 'log'>;

function bucketAt(url: URL): Bucket {
  const address = addressOf(url, url.protocol === 'https:' ? 443 : 80);
  const keys = { accessKeyId: address.user, secretAccessKey: address.password, region: 'us-east-1' };
  const client = new AwsClient({ ...keys, service: 's3', retries: 0 });
  const bucket = `querybasket-${secret()}`;
  return {
    ...address,
    ...keys,
    url: `s3://${bucket}/`,
    endpoint: url.origin,
    bucket,
    env: {
      AWS_ENDPOINT_URL: url.origin,
      AWS_REGION: keys.region,
      AWS_ACCESS_KEY_ID: keys.accessKeyId,
      AWS_SECRET_ACCESS_KEY: keys.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: 'true',
    },
    request: (path, init) => client.fetch(`${url.origin}/${bucket}/${path}`, init),
  };
}

async function succeed(request: Promise<Response>): Promise<void> {
  const response = await request;
  const body = await response.text();
  if (!response.ok) throw new Error(`S3 answered ${response.status}: ${body}`);
}

/** MinIO with one empty bucket. `settings` are its environment variables. An offered URL is `http://key:secret@host:port`. */
export async function startS3(options: Pick<ServerOptions, 'settings' | 'local'> = {}): Promise<S3Server> {
  const offered = offeredFor('s3', options);
  if (offered) {
    const bucket = bucketAt(offered);
    await succeed(bucket.request('', { method: 'PUT' }));
    const remove = { method: 'DELETE', headers: { 'x-minio-force-delete': 'true' } };
    return { ...bucket, ...offeredControls(() => succeed(bucket.request('', remove))) };
  }

  const program = await programOf('s3');
  const sandbox = new Sandbox('s3');
  const bucket = bucketAt(new URL(`http://querybasket:${secret()}@${HOST}:${await freePort()}`));
  await sandbox.start({
    program,
    args: ['server', '--quiet', '--address', `${HOST}:${bucket.port}`, sandbox.path('data')],
    env: {
      MINIO_ROOT_USER: bucket.accessKeyId,
      MINIO_ROOT_PASSWORD: bucket.secretAccessKey,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
      MINIO_CALLHOME_ENABLE: 'off',
      // Without it MinIO reserves gigabytes of buffers and refuses a directory on the root disk.
      MINIO_CI_CD: 'on',
      ...Object.fromEntries(Object.entries(options.settings ?? {}).map(([name, value]) => [name, String(value)])),
    },
    probe: () => succeed(bucket.request('../')),
    stopSignal: 'SIGTERM',
  });
  await succeed(bucket.request('', { method: 'PUT' }));
  return { ...bucket, ...localControls(sandbox) };
}
