// Answers that Amazon or other servers document and MinIO does not give, so a double gives them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { s3 } from '@querybasket/s3';

const failure = (status, code) => [status, `<Error><Code>${code}</Code></Error>`];
const STARTED = [200, '<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>'];
const PART = Buffer.alloc(2 ** 24);

/** `answer` gives a status and a body, or nothing for plain success. */
async function storeThat(answer) {
  const server = createServer(async (request, response) => {
    await text(request);
    const [status, body] = answer(request.method, request.url.split('/').at(-1)) ?? [200, ''];
    response.writeHead(status, { etag: '"1"' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  const credentials = { accessKeyId: 'id', secretAccessKey: 'key' };
  return s3('s3://bucket/out/', { endpoint, credentials, maxAttempts: 1 }).store;
}

describe('the S3 store', () => {
  it('commits nothing on a server that ignores If-None-Match', async () => {
    const kept = new Set();
    const store = await storeThat((method, name) => {
      kept[method === 'PUT' ? 'add' : 'delete'](name.split('?')[0]);
    });
    await expect(store.create('commit', Buffer.from('a'))).rejects.toMatchObject({
      code: 'OUTPUT_FAILED',
      transient: false,
      remedy: expect.stringContaining('If-None-Match'),
    });
    expect([...kept]).toEqual([]);
  });

  it('tries a conditional write again after a conflict', async () => {
    const seen = new Set();
    let conflicts = 2;
    const store = await storeThat((method, name) => {
      if (name.startsWith('commit')) return conflicts-- > 0 ? failure(409, 'ConditionalRequestConflict') : undefined;
      if (method === 'PUT' && seen.has(name)) return failure(412, 'PreconditionFailed');
      seen.add(name);
    });
    expect(await store.create('commit', Buffer.from('a'))).toBe(true);
  });

  it.each([
    '',
    '<ListBucketResult><Name>bucket</Name><IsTruncated>true</IsTruncated><NextMarker>a</NextMarker></ListBucketResult>',
  ])('does not take %j for a whole list', async (body) => {
    const store = await storeThat(() => [200, body]);
    await expect(store.list('')).rejects.toThrow(/whole list/);
  });

  it.each(['', '<Error><Code>InternalError</Code></Error>'])(
    'keeps the source where a copy gives 200 and %j',
    async (body) => {
      const methods = [];
      const store = await storeThat((method) => (methods.push(method), [200, body]));
      await expect(store.move('a', 'b')).rejects.toMatchObject({ transient: true });
      expect(methods).toEqual(['PUT']);
    },
  );

  it('takes a 404 for a removal', async () => {
    const store = await storeThat((method) =>
      method === 'DELETE' ? failure(404, 'NoSuchKey') : [200, '<CopyObjectResult></CopyObjectResult>'],
    );
    expect([await store.move('a', 'b'), await store.remove('a')]).toEqual([true, undefined]);
  });

  it.each([
    [400, 'RequestTimeout', true],
    [404, 'NoSuchUpload', true],
    [503, 'SlowDown', true],
    [403, 'AccessDenied', false],
  ])('knows whether %i %s will pass', async (status, code, transient) => {
    const store = await storeThat((method) => ({ POST: STARTED, PUT: failure(status, code) })[method]);
    await expect(store.write('a', Array(6).fill(PART))).rejects.toMatchObject({
      message: expect.stringContaining(code),
      transient,
    });
  });

  it("reports the source's error although the upload cannot be aborted", async () => {
    const store = await storeThat((method) => ({ POST: STARTED, DELETE: failure(403, 'AccessDenied') })[method]);
    const error = new Error('The source failed.');
    function* chunks() {
      yield* Array(4).fill(PART);
      throw error;
    }
    await expect(store.write('a', chunks())).rejects.toBe(error);
  });
});
