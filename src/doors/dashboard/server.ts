import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf } from '../../core/text/display.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { Access } from './access.ts';
import { Sources } from './api.ts';
import { dashboardApp } from './app.ts';
import { Heart } from './pulse.ts';

const USUAL_PORT = 3877;

export interface Dashboard {
  /** It logs one browser in, once. */
  readonly link: string;
  close(): void;
}

/** Serves on loopback. With no port given it takes the usual one, or any that is free. */
export async function serveDashboard(runtime: Runtime, port: number | undefined): Promise<Dashboard> {
  const sources = new Sources({ ...runtime, adminDoor: 'dashboard' });
  sources.log.catchUp();
  const server = createServer();
  try {
    await listen(server, port ?? USUAL_PORT).catch((error) =>
      port === undefined ? listen(server, 0) : Promise.reject(error),
    );
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new Refusal(
      `Cannot listen on port ${port}: ${isTaken ? 'it is in use' : messageOf(error)}. Choose another with --port.`,
    );
  }
  const access = new Access((server.address() as AddressInfo).port);
  const heart = new Heart(sources);
  server.on('request', getRequestListener(dashboardApp(sources, access, heart).fetch));
  sources.doctor.noOlderThan(0);
  return {
    link: access.link,
    close() {
      heart.close();
      sources.doctor.stop();
      sources.chain.stop();
      server.close().closeAllConnections();
    },
  };
}

function listen(server: Server, port: number): Promise<unknown> {
  return once(server.listen(port, '127.0.0.1'), 'listening');
}
