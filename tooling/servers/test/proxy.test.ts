import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { startProxy, type ProxyOptions } from '@querybasket/servers';
import { expect, it, onTestFinished } from 'vitest';

const payload = randomBytes(500_000);

async function proxiedEcho(options: Omit<ProxyOptions, 'target'> = {}) {
  const echo = createServer({ allowHalfOpen: true }, (socket) => socket.on('error', () => {}).pipe(socket));
  await once(echo.listen(0, '127.0.0.1'), 'listening');
  const proxy = await startProxy({ target: `tcp://127.0.0.1:${(echo.address() as AddressInfo).port}`, ...options });
  onTestFinished(async () => {
    await proxy.stop();
    await once(echo.close(), 'close');
  });
  return { proxy, send: (bytes: Buffer) => buffer(connect(proxy.port, proxy.host).end(bytes)) };
}

it.each([
  [{ bytesPerSecond: 1_000_000 }, 450],
  [{ delayMs: 100 }, 190],
])('passes every byte, no sooner than %o allows', async (options, leastMs) => {
  const { proxy, send } = await proxiedEcho(options);
  const start = performance.now();
  expect((await send(payload)).equals(payload)).toBe(true);
  expect(performance.now() - start).toBeGreaterThan(leastMs);
  expect(proxy.stats).toMatchObject({ opened: 1, bytes: payload.length });
});

it('cuts open connections and accepts new ones', async () => {
  const { proxy, send } = await proxiedEcho();
  const socket = connect(proxy.port, proxy.host);
  socket.write('a');
  await once(socket, 'data');
  proxy.cut();
  expect(await once(socket, 'error')).toMatchObject([{ code: 'ECONNRESET' }]);
  expect(String(await send(Buffer.from('b')))).toBe('b');
});

it('cuts one connection partway through', async () => {
  const { proxy, send } = await proxiedEcho();
  const cut = proxy.cutAfter(100_000);
  expect((await send(payload).catch(() => '')).length).toBeLessThan(100_000);
  await cut;
  expect((await send(payload)).length).toBe(payload.length);
});
