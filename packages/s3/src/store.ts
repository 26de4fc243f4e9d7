import { Readable } from 'node:stream';
import {
  CopyObjectCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  type S3Client,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { mapInGroups, QueryBasketError, type Store } from '@querybasket/core/internal';
import { isMissingKey, statusOf, storeFailed, wasRetried } from './errors.js';

/** An upload has at most 10,000 parts, so one object can reach 156 GiB. */
const UPLOAD_PART_BYTES = 16 * 1024 * 1024;

export function s3Store(client: S3Client, Bucket: string, folder: string): Store {
  const locate = (name: string): string => `s3://${Bucket}/${folder}${name}`;
  const object = (name: string): { Bucket: string; Key: string } => ({ Bucket, Key: folder + name });

  async function attempt<T>(name: string, request: () => Promise<T>, missing?: { gives: T }): Promise<T> {
    try {
      return await request();
    } catch (error) {
      if (error instanceof QueryBasketError) throw error;
      if (missing && isMissingKey(error)) return missing.gives;
      throw storeFailed(locate(name), error);
    }
  }

  async function namesUnder(name: string, Delimiter?: string): Promise<string[]> {
    const Prefix = folder + name;
    const names: string[] = [];
    for await (const { Contents = [], CommonPrefixes = [] } of paginateListObjectsV2(
      { client },
      { Bucket, Prefix, Delimiter },
    )) {
      const keys = [...Contents.map(({ Key }) => Key!), ...CommonPrefixes.map((common) => common.Prefix!)];
      names.push(...keys.map((key) => key.slice(Prefix.length)));
    }
    return names;
  }

  const removeObject = (name: string): Promise<unknown> => client.send(new DeleteObjectCommand(object(name)));

  const store: Store = {
    locate,
    writesWhole: true,
    write: (name, chunks) =>
      attempt(name, async () => {
        // Not in object mode, which would read 16 chunks ahead, of any size.
        const Body = Readable.from(chunks, { objectMode: false });
        await new Upload({
          client,
          params: { ...object(name), Body },
          partSize: UPLOAD_PART_BYTES,
          queueSize: 2,
        }).done();
      }),
    create: (name, content) =>
      attempt(name, async () => {
        try {
          await client.send(new PutObjectCommand({ ...object(name), Body: content, IfNoneMatch: '*' }));
          return true;
        } catch (error) {
          if (statusOf(error) !== 412) throw error;
          // After a lost answer, the SDK's second try meets what its first one wrote.
          const found = wasRetried(error) ? await store.read(name) : undefined;
          return found !== undefined && Buffer.compare(found, content) === 0;
        }
      }),
    read: (name) =>
      attempt<Uint8Array | undefined>(
        name,
        async () => (await client.send(new GetObjectCommand(object(name)))).Body!.transformToByteArray(),
        { gives: undefined },
      ),
    move: (from, to) =>
      attempt(
        to,
        async () => {
          const CopySource = `${Bucket}/${folder}${from}`.split('/').map(encodeURIComponent).join('/');
          await client.send(new CopyObjectCommand({ ...object(to), CopySource }));
          await removeObject(from);
          return true;
        },
        { gives: false },
      ),
    exists: (name) =>
      attempt(name, () => client.send(new HeadObjectCommand(object(name))).then(() => true), { gives: false }),
    list: (name) => attempt(name, async () => (await namesUnder(name, '/')).filter(Boolean)),
    // One by one: servers disagree on the checksum that deleting many at once needs.
    remove: (name) =>
      attempt(name, async () => {
        await mapInGroups(name.endsWith('/') ? await namesUnder(name) : [''], (rest) => removeObject(name + rest));
      }),
  };
  return store;
}
