import { programOf } from './programs.js';
import { HOST, type Sandbox } from './sandbox.js';

export interface Certificates {
  caFile: string;
  certFile: string;
  keyFile: string;
}

/** The certificate names 127.0.0.1 alone, so connecting to `localhost` is a name mismatch that tests can use. */
export async function makeCertificates(sandbox: Sandbox): Promise<Certificates> {
  const openssl = await programOf('openssl');
  const request = (name: string, ...more: string[]): Promise<string> =>
    sandbox.run(openssl, [
      ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'.split(' '),
      ...['-subj', `/CN=querybasket test ${name}`, '-keyout', `${name}.key`, '-out', `${name}.crt`, ...more],
    ]);
  await request('ca');
  await request(
    'server',
    ...['-CA', 'ca.crt', '-CAkey', 'ca.key'],
    ...['-addext', `subjectAltName=IP:${HOST}`, '-addext', 'basicConstraints=CA:FALSE'],
  );
  return { caFile: sandbox.path('ca.crt'), certFile: sandbox.path('server.crt'), keyFile: sandbox.path('server.key') };
}
