import type { CallContext } from '../../context.ts';
import { READS, type Services, type Use } from './use.ts';

/** Whether this is where an OpenClaw agent works. Such an agent is an assistant, and has no dev server of its own. */
export function isAssistantWorkspace({ cwd, workspace, disk }: CallContext): boolean {
  return /\/\.openclaw[^/]*\/workspace/.test(cwd) || disk.kindOf(`${workspace}/SOUL.md`) !== undefined;
}

/** The settings that say who may talk to the agent, as patterns for a dotted path. */
export const ACCESS_SETTING =
  /(?:allowFrom|dmPolicy|groupPolicy|dm\.policy|requireMention|allowBots|autoApprove\w*)\b|^(?:accessGroups|gateway\.(?:auth|bind|tailscale|trustedProxies))\b|^channels\.\w+\.(?:accounts\.[\w-]+\.)?(?:groups|guilds|channels)\b(?:$|.*\b(?:users|roles|allow|enabled)$)/i;
/** The settings that can only shut people out, as `path=value`. */
export const CLOSED_SETTING = /policy=(?:disabled|allowlist)$|requireMention=true$|allowBots=false$|bind=loopback$/i;

const MESSAGE: Use = {
  type: 'send_message',
  to: '-t --target --targets',
  text: '-m --message --presentation --poll-question --poll-option',
  attach: '--media',
};
const JOB: Use = {
  to: '--to --failure-alert-to',
  url: '--webhook',
  runs: '--command --command-argv --on-exit --stream-command',
  schedules: '--message --system-event --command --command-argv 2',
};
const SKILL: Use = { type: 'install_package', loosens: 'skill', subject: '1+ --skill' };

/** OpenClaw's own command line, and the installers of skills. */
export const OPENCLAW: Services = {
  openclaw: {
    isPartial: true,
    valueOptions: '--profile --log-level --container',
    listOptions: '--targets',
    uses: {
      'message send|broadcast|poll|edit|react, message thread create|reply, message sticker send': MESSAGE,
      'voicecall call|start': { ...MESSAGE, to: '-t --to' },
      'message read|search|reactions|pins|permissions, message * list|info|status': READS,
      'agent --deliver': {
        type: 'send_message',
        to: '-t --to --reply-to',
        text: '-m --message',
        repliesByDefault: true,
      },
      'automations|cron add|create|edit|update --to|--failure-alert-to !--no-deliver': {
        ...JOB,
        type: 'send_message',
        text: '--message',
      },
      'automations|cron add|create|edit|update': { ...JOB, to: '--failure-alert-to' },
      'system event': { schedules: '--text' },
      'config set|unset|patch': { settings: '1+ --batch-json <', settingsFile: '--file --batch-file' },
      'pairing approve': { loosens: 'pairing', subject: '1+ --channel' },
      'devices|nodes approve|join-code': { loosens: 'pairing', subject: '1+' },
      'channels add': { loosens: 'access', subject: '1 --channel' },
      'browser import-profile|cookie-sync, browser create-profile --driver=existing-session|--user-data-dir': {
        loosens: 'browser-profile',
        subject: '--browser --system',
      },
      'skills|plugins|hooks install, skills library import, skills workshop apply': SKILL,
      'config get, skills search|list|info|check, automations|cron|pairing|devices|nodes list|status|get|show|runs':
        READS,
    },
  },
  'clawhub clawdhub skills openskills': {
    isPartial: true,
    uses: { 'install|add, skill install': SKILL, 'search|list|find': READS },
  },
  'add-skill': { uses: { '--list': READS, '...': SKILL } },
};
