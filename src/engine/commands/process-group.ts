// Re-exported for the proxy, so that it can end a server without loading the whole sandbox.
export { signalGroup } from '../../sandbox/process-group.ts';
