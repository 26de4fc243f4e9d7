import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

const HEADER_BYTES = 4;
const COM_QUERY = 3;

/** A proxy without TLS that replaces text in the statements that pass through it. */
export async function startRewriter(target: string, replacements: Record<string, string>) {
  const url = new URL(target);
  const upstream = { host: url.hostname, port: Number(url.port), noDelay: true };
  const clients: Socket[] = [];
  const rewrite = (packet: Buffer) => {
    if (packet[3] !== 0 || packet[HEADER_BYTES] !== COM_QUERY) return packet;
    const text = Object.entries(replacements).reduce(
      (sql, [from, to]) => sql.replace(from, to),
      packet.toString('latin1', HEADER_BYTES),
    );
    const rewritten = Buffer.from(`\0\0\0\0${text}`, 'latin1');
    rewritten.writeUIntLE(text.length, 0, 3);
    return rewritten;
  };
  const server = createServer({ noDelay: true }, (client) => {
    clients.push(client);
    const remote = connect(upstream);
    remote.on('error', () => client.destroy()).pipe(client);
    client.on('error', () => undefined).on('close', () => remote.destroy());
    let pending = Buffer.alloc(0);
    client.on('data', (chunk: Buffer) => {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= HEADER_BYTES && pending.length >= HEADER_BYTES + pending.readUIntLE(0, 3)) {
        const end = HEADER_BYTES + pending.readUIntLE(0, 3);
        remote.write(rewrite(pending.subarray(0, end)));
        pending = pending.subarray(end);
      }
    });
  });
  await once(server.listen(0, url.hostname), 'listening');
  url.port = String((server.address() as AddressInfo).port);
  url.searchParams.set('ssl-mode', 'DISABLED');
  return {
    url: url.href,
    async close() {
      for (const client of clients) client.destroy();
      await once(server.close(), 'close');
    },
  };
}
