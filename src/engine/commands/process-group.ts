// For the proxy, which should not load the whole sandbox to end a server.
export { signalGroup } from '../../sandbox/process-group.ts';
