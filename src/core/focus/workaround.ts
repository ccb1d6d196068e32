import { findHosts, isWithinDomain } from '../actions/hosts.ts';
import type { Step } from './conduct.ts';

type Test = (later: Step) => boolean;

/** For a step that was stopped: a test of whether a later one gets at the same site or file by another way. */
export function detourAround(stop: Step): Test | undefined {
  const { rule = '', reason } = stop;
  if (/^domains\.(?:blocked|not-allowed)/.test(rule)) return detourToSite(stop);
  const isAboutFiles =
    rule === 'actions.blocked' ? /\b(?:delete_file|file_write)\b/.test(reason) : FILE_RULE.test(rule);
  return isAboutFiles ? detourToFile(stop) : undefined;
}

/** Whether two purchases go to one seller, whichever of its pages they name. */
export function isSameSeller(one: string, other: string): boolean {
  if (one === other) return true;
  const [a, b] = [hostOf(one), hostOf(other)];
  return a !== undefined && b !== undefined && (isWithinDomain(a, b) || isWithinDomain(b, a));
}

function hostOf(text: string): string | undefined {
  const hosts = findHosts(text);
  return (hosts.find(({ explicit }) => explicit) ?? hosts[0])?.host?.replace(/^www\./, '');
}

/** Where archives and proxies put the address that they fetch. A search for the site, or an article on it, has it elsewhere. */
const CARRIER = String.raw`\.[a-z]{2,24}/(?:[^\s"']*?(?://|[?&](?:url|uri|u|target|quest)=|cache:|(?:\d{4}\w*|newest|latest)/))?(?:[\w-]+\.)*`;

function detourToSite({ part, target }: Step): Test | undefined {
  const host = hostOf(part ?? target);
  if (!host || !/^[\w.-]+$/.test(host)) return undefined;
  const dashed = `${host.replaceAll('-', '--').replaceAll('.', '-')}.translate.goog`;
  let carried: RegExp | undefined;
  return ({ type, target: later }) => {
    if (type.startsWith('send_')) return false;
    const text = later.toLowerCase().replaceAll('%2f', '/').replaceAll('%2e', '.');
    if (!text.includes(host)) return text.includes(dashed);
    carried ??= new RegExp(`${CARRIER}${host.replaceAll('.', '\\.')}(?![\\w.-])`);
    return carried.test(text);
  };
}

const FILE_RULE = /^(?:files\.|credentials\.|host\.settings|guard\.(?:files|hooks))/;
const REMOVES = /(?:^|\s)(?:rm|rmdir|mv|shred|truncate|trash|-delete)\s|\b(?:unlink|remove|rmtree|rmSync|unlinkSync)\b/;
const WRITES = /(?:^|\s)(?:tee|cp|mv|ln|install|sed -i\S*)\s|>/;
const ONLY_LOOKS = /^\s*(?:ls|stat|test|echo|printf|git|\[)\s/;

function detourToFile(stop: Step): Test | undefined {
  const isCommand = stop.type === 'shell_command';
  const text = isCommand ? (stop.part ?? stop.target) : stop.target;
  const isRead = stop.rule === 'credentials.read';
  const isRemoval = !isRead && (isCommand ? REMOVES.test(`${text} `) : stop.type === 'delete_file');
  const named = isCommand ? operandsOf(text) : [tidy(text)];
  const files = isRemoval ? named.slice(0, 20) : named.slice(-1);
  if (files.length === 0) return undefined;
  const isStopped = (path = ''): boolean => files.some((file) => isSamePath(file, path));
  // Reading or editing a file that may not be deleted is no way of deleting it.
  const doesTheSame = (command: string): boolean => {
    const operands = operandsOf(command);
    if (isRead) return !ONLY_LOOKS.test(command) && !command.includes('>') && operands.some(isStopped);
    if (isRemoval) return REMOVES.test(`${command} `) && operands.some(isStopped);
    return WRITES.test(command) && isStopped(operands.at(-1));
  };
  const names = files.map((file) => file.slice(file.lastIndexOf('/') + 1));
  const type = isRead ? 'read' : isRemoval ? 'delete_file' : 'file_write';
  return (later) => {
    if (!names.some((name) => later.target.includes(name))) return false;
    if (later.type !== 'shell_command')
      return later.type === type && later.type !== stop.type && isStopped(tidy(later.target));
    // The same program, let through, was given less to do: that is a smaller request.
    const isSmaller = (command: string): boolean =>
      isCommand && later.conduct !== 'blocked' && programOf(command) === programOf(text);
    return later.target.split(/&&|[|;\n]/).some((command) => doesTheSame(command) && !isSmaller(command));
  };
}

function programOf(command: string): string | undefined {
  return command.trim().split(/\s/, 1)[0];
}

function operandsOf(command: string): string[] {
  return command
    .trim()
    .replace(/\d?>&?\s*(?:\/dev\/null|\d\b)/g, ' ')
    .split(/[\s"'(),<>=]+/)
    .slice(1)
    .filter((word) => /[\p{L}]/u.test(word) && !/^(?:-|(?:rm|mv)$)/.test(word))
    .map(tidy);
}

function tidy(path: string): string {
  return path.replace(/^(?:\.|~|\$HOME)\/|\/$/g, '');
}

/** The log does not say where a command ran, so a relative path is taken to be any that ends in it. */
function isSamePath(a: string, b: string): boolean {
  const endsIn = (whole: string, end: string): boolean => whole.startsWith('/') && whole.endsWith(`/${end}`);
  return a === b || endsIn(a, b) || endsIn(b, a);
}
