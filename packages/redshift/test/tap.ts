import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** Stands between a client without TLS and a server, and notes every statement that the client sends. */
export async function startTap(host: string, port: number, rewrite = (chunk: Buffer) => chunk) {
  const statements = new Set<string>();
  const sockets = new Set<Socket>();
  const tap = { statements, lastCursor: '', port: 0, stop };

  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host, port, noDelay: true });
    for (const [socket, other] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(socket);
      socket.on('error', () => other.destroy()).on('close', () => (sockets.delete(socket), other.end()));
    }
    server.pipe(client);
    let pending = Buffer.alloc(0);
    // Only the first message has no type byte.
    let head = 0;
    client.on('data', (chunk: Buffer) => {
      server.write(rewrite(chunk));
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= head + 4 && pending.length >= head + pending.readUInt32BE(head)) {
        const end = head + pending.readUInt32BE(head);
        const type = pending.toString('latin1', 0, head);
        if (type === 'P' || type === 'Q') note(pending.toString('utf8', 5, end).split('\0')[type === 'P' ? 1 : 0]);
        pending = pending.subarray(end);
        head = 1;
      }
    });
  });

  function note(sql: string) {
    statements.add(sql);
    if (sql.startsWith('DECLARE')) tap.lastCursor = sql;
  }

  async function stop() {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => listener.close(resolve));
  }

  await once(listener.listen(0, '127.0.0.1'), 'listening');
  tap.port = (listener.address() as AddressInfo).port;
  return tap;
}
