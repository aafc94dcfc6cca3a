/** The fake GitHub behind TLS, and a real proxy that tunnels to it. Both are on loopback. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';

/** Makes a certificate in `folder` with openssl. `tunnels` logs the headers of each request that the proxy gets. */
export async function startProxy(github, folder) {
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(folder, name));
  const options = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=fake -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...options.split(' '), '-keyout', key, '-out', certificate], { stdio: 'ignore' });

  const sockets = new Set();
  const pipeTo = (port, incoming) => {
    const outgoing = connect(port, '127.0.0.1');
    for (const socket of [incoming, outgoing]) sockets.add(socket.on('error', () => socket.destroy()));
    incoming.pipe(outgoing).pipe(incoming);
  };
  const secure = createTlsServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (socket) =>
    pipeTo(new URL(github.url).port, socket),
  );
  const tunnels = [];
  const proxy = createServer(({ headers }, reply) => {
    tunnels.push(headers);
    reply.writeHead(502).end();
  }).on('connect', ({ headers }, socket) => {
    tunnels.push(headers);
    socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    pipeTo(secure.address().port, socket);
  });
  for (const server of [secure, proxy]) await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    certificate,
    tunnels,
    githubUrl: `https://127.0.0.1:${secure.address().port}`,
    address: `127.0.0.1:${proxy.address().port}`,
    async close() {
      for (const socket of sockets) socket.destroy();
      await Promise.all([secure, proxy].map((server) => once(server.close(), 'close')));
    },
  };
}
