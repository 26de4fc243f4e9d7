import { randomBytes } from 'node:crypto';
import { inspect } from 'node:util';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { s3 } from '@querybasket/s3';
import { freePort, missing, startProxy, startS3 } from '@querybasket/servers';

describe.skipIf(await missing('s3'))('the S3 store', () => {
  let server;
  beforeAll(async () => {
    server = await startS3();
    return server.stop;
  });
  const options = (credentials) => {
    const { endpoint, region, accessKeyId, secretAccessKey } = server;
    return { endpoint, region, credentials: { accessKeyId, secretAccessKey, ...credentials } };
  };
  const storeAt = (path) => s3(server.url + path, options()).store;
  const bytesAt = async (path) => Buffer.from(await (await server.request(path)).arrayBuffer());

  it.each([
    ['', undefined, 'x'],
    ['a/b', undefined, 'a/b/x'],
    ['v1.2/', undefined, 'v1.2/x'],
    ['a/b c.csv', 'b c.csv', 'a/x'],
  ])('reads the path %j', (path, file, key) => {
    const destination = s3(server.url + path, options());
    expect([destination.file, destination.store.locate('x')]).toEqual([file, server.url + key]);
  });

  it('refuses keys in the URL without repeating them', () => {
    expect(() => s3('s3://id:hunter2@bucket/x/', options())).toThrow(
      /^The S3 URL is not of the form s3:\/\/BUCKET\/KEY\.$/,
    );
  });

  it('refuses a key that leaves no room for its drafts', () => {
    expect(() => s3(server.url + 'é'.repeat(451), options())).toThrow(/longer than 900 bytes/);
  });

  it('refuses more than 10,000 parts by name', async () => {
    const chunks = [{ length: 10_000 * 2 ** 24 + 1 }];
    await expect(storeAt('huge/').write('a', chunks)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });

  it('keeps what follows an empty chunk', async () => {
    await storeAt('gaps/').write(
      'a',
      ['', 'a', '', '', 'b', ''].map((text) => Buffer.from(text)),
    );
    expect(String(await bytesAt('gaps/a'))).toBe('ab');
  });

  it('lists past the first thousand keys', async () => {
    const names = Array.from({ length: 1010 }, (_, at) => String(at).padStart(4, '0'));
    for (let at = 0; at < names.length; at += 10) {
      await Promise.all(names.slice(at, at + 10).map((name) => server.request(`many/${name}`, { method: 'PUT' })));
    }
    expect(await storeAt('many/').list('')).toEqual(names);
  });

  it('reads an object again where its body breaks off', async () => {
    const content = randomBytes(2_000_000);
    await storeAt('cut/').write('a', [content]);
    const proxy = await startProxy({ target: server });
    onTestFinished(proxy.stop);
    const cut = proxy.cutAfter(1_500_000);
    const found = await s3(`${server.url}cut/`, { ...options(), endpoint: proxy.url }).store.read('a');
    await cut;
    expect(content.equals(found)).toBe(true);
  });

  it('uploads a large file in parts', async () => {
    const chunks = Array.from({ length: 5 }, () => randomBytes(7_000_000));
    await storeAt('large/').write('a', chunks);
    expect((await server.request('large/a', { method: 'HEAD' })).headers.get('etag')).toMatch(/-3"$/);
    expect((await bytesAt('large/a')).equals(Buffer.concat(chunks))).toBe(true);
  });

  it('leaves neither object nor upload when the source fails', async () => {
    const failure = new RangeError('The source failed.');
    async function* chunks() {
      for (let sent = 0; sent < 5; sent++) yield Buffer.alloc(8_000_000);
      throw failure;
    }
    await expect(storeAt('broken/').write('a', chunks())).rejects.toBe(failure);
    expect((await server.request('broken/a')).status).toBe(404);
    expect(String(await bytesAt('?uploads&prefix=broken/a'))).not.toContain('<UploadId>');
  });

  it('lets one of many creators win', async () => {
    const store = storeAt('race/');
    const won = await Promise.all([0, 1, 2, 3, 4, 5].map((n) => store.create('commit', Buffer.from([n]))));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect([...(await bytesAt('race/commit'))]).toEqual([won.indexOf(true)]);
    expect(await store.list('')).toEqual(['commit']);
  });

  it.each(['día 1+2 %41?#&/', ' a <b>&amp;\t\r\n/'])(
    'moves, lists and removes under %j, and nothing beside it',
    async (path) => {
      const store = storeAt(path);
      await Promise.all(['work/a', 'work/deep/b', 'workshop'].map((name) => store.write(name, [])));
      expect([await store.move('work/a', 'a'), await store.move('work/a', 'a')]).toEqual([true, false]);
      expect((await store.list('')).sort()).toEqual(['a', 'work/', 'workshop']);
      await store.remove('work/');
      expect(await store.list('')).toEqual(['a', 'workshop']);
      expect([await store.exists('a'), await store.exists('b'), await store.read('b')]).toEqual([
        true,
        false,
        undefined,
      ]);
    },
  );

  it('names the cause of a failure, and no secret', async () => {
    const failure = (url, settings) =>
      s3(url, settings)
        .store.list('')
        .catch((error) => error);
    expect(await failure('s3://no-such-bucket/', options())).toMatchObject({
      remedy: expect.stringContaining('Create the bucket'),
    });
    const refused = await failure(
      server.url,
      options({ secretAccessKey: 'wrong-secret', sessionToken: 'session-secret' }),
    );
    expect(refused).toMatchObject({
      code: 'OUTPUT_FAILED',
      transient: false,
      remedy: expect.stringContaining('AWS_SECRET_ACCESS_KEY'),
    });
    expect(inspect(refused, { depth: null })).not.toMatch(/-secret/);
    const down = await failure(server.url, { ...options(), endpoint: `http://127.0.0.1:${await freePort()}` });
    expect(down).toMatchObject({ transient: true, message: expect.stringContaining('ECONNREFUSED') });
  });
});
