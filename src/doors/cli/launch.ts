import { isatty } from 'node:tty';
import { messageOf } from '../../core/text/display.ts';
import { MAX_MESSAGE_BYTES } from '../../core/text/lines.ts';
import {
  hostStartedBy,
  type LaunchRequest,
  type LaunchSessions,
  launch,
  ProgramNotFound,
} from '../../engine/launch/index.ts';
import { HOSTS } from '../../hosts/index.ts';
import { type EventHandler, launchChannel } from '../../resident/launch-channel.ts';
import { settingsForLaunch } from '../../setup/launch-settings.ts';
import { answerHook } from '../hooks/hook.ts';
import { EventTooLarge } from '../hooks/stdio.ts';
import { launchSummaryLines } from '../views/launch.ts';
import { open, tell } from './io.ts';

export interface LaunchOptions {
  readonly allowDomain?: string[];
  readonly allowRead?: string[];
  readonly allowWrite?: string[];
  readonly env?: string[];
  readonly host?: string;
}

/** As `docker run` has them. */
const EXIT = { failed: 125, stopped: 126, notFound: 127 };
/** How long a program gets to end by itself, after Carapace was told to end. */
const GRACE_MS = 5000;

/** Launches a command with this process's own input and outputs. Returns the exit code. */
export async function launchInTerminal(command: LaunchRequest['command'], options: LaunchOptions): Promise<number> {
  const say = (line: string): void => tell(`carapace: ${line}`);
  // Node sets up a stream on first use, and would then change the flags of a pipe that the program is using.
  const isInteractive = process.stdout.isTTY === true && isatty(0);
  void process.stderr;
  try {
    const runtime = open();
    const cwd = process.cwd();
    const host = HOSTS.find(({ name }) => name === options.host) ?? hostStartedBy(command);
    const launched = host && settingsForLaunch(host, runtime.home.dir, cwd);
    for (const warning of launched?.warnings ?? []) say(warning);
    const { allowDomain: allowedDomains = [], allowRead: readable = [], allowWrite: writable = [], env = [] } = options;
    let events = 0;
    const result = await launch(
      runtime,
      { command, cwd, isInteractive, allowedDomains, readable, writable, env, host: launched },
      {
        channel: (sessions, signal) =>
          launchChannel(
            eventHandler(sessions, signal, () => events++),
            MAX_MESSAGE_BYTES,
          ),
        tell: say,
        onStart(program) {
          for (const signal of ['SIGINT', 'SIGQUIT', 'SIGWINCH'] as const)
            process.on(signal, () => program.forward(signal));
          for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => program.end(signal, GRACE_MS));
          // The program would run on, with nothing to answer its hooks or to obey the emergency stop.
          process.on('SIGTSTP', () => {});
        },
      },
    );
    const isUnheard = launched?.isHooked === true && events === 0 && result.exitCode === 0;
    process.stderr.write(`${launchSummaryLines(result, isUnheard ? host?.title : undefined).join('\n')}\n`);
    return result.endedBecause ? EXIT.stopped : result.exitCode;
  } catch (error) {
    say(messageOf(error));
    return error instanceof ProgramNotFound ? EXIT.notFound : EXIT.failed;
  }
}

function eventHandler(sessions: LaunchSessions, signal: AbortSignal, onEvent: () => void): EventHandler {
  return (host, event, isWhole) => {
    onEvent();
    const readEvent = (): string => {
      if (!isWhole) throw new EventTooLarge(event);
      return event;
    };
    return answerHook(host, readEvent, (sender, { cwd }) => sessions.ofEvent(sender, cwd), { signal });
  };
}
