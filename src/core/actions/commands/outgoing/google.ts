import { PRIVATE, READS, type Services, type Use } from './use.ts';

const GMAIL = 'gmail|mail|email';
const CALENDAR = 'calendar|cal';
const DRIVE = 'drive|drv';
const CREATE = 'create|add|new';
const UPDATE = 'update|edit|set';
const DELETE = 'delete|rm|del|remove';
const LOOK = 'search|find|query|list|ls|get|info|show|cat|raw|history|metadata|url|status';

const MAIL: Use = {
  type: 'send_email',
  to: '--to --cc --bcc',
  text: '--subject --body --body-html --note',
  textFile: '--body-file --body-html-file --note-file',
  attach: '--attach',
};
const EVENT: Use = {
  type: 'calendar_modify',
  to: '--attendees --attendee --add-attendee',
  text: '--summary --description --location',
};
const GWS_MAIL: Use = { ...MAIL, attach: '--attach -a' };
const data = '--json --params';

export const GOOGLE: Services = {
  gog: {
    valueOptions: '-a --account --client',
    uses: {
      [`${GMAIL} send --reply-all, ${GMAIL} reply|reply-all|autoreply`]: { ...MAIL, reachesOthers: true },
      [`send, ${GMAIL} send|forward|fwd, ${GMAIL} drafts|draft send|post`]: MAIL,
      [`${GMAIL} drafts|draft ${CREATE}|${UPDATE}|${DELETE}`]: PRIVATE,
      [`${GMAIL} ${LOOK}`]: READS,
      [`${GMAIL} batch|messages|thread ${DELETE}, ${GMAIL} ${DELETE}`]: { erases: 'mail-for-good', items: '1+' },
      [`${GMAIL} trash, ${GMAIL} batch|labels|thread|messages modify|${UPDATE} --add=*trash*`]: {
        erases: 'items',
        items: '1+',
      },
      [`${GMAIL} ... autoforward|forwarding|delegates ${CREATE}|${UPDATE}|enable`]: {
        type: 'account_change',
        to: '--email 1',
      },
      [`${GMAIL} ... filters ${CREATE} --forward`]: { type: 'account_change', to: '--forward' },
      [`${GMAIL} ... filters|labels|batch|archive|mark-read|modify|sendas|autoforward|forwarding|delegates !${LOOK}`]:
        PRIVATE,
      [`${CALENDAR} ${CREATE}|${UPDATE}`]: EVENT,
      [`${CALENDAR} ${DELETE}|move|transfer|respond|rsvp|reply|focus-time|focus|out-of-office|ooo|working-location|wl`]:
        {
          type: 'calendar_modify',
        },
      [`${DRIVE} share --anyone, ${DRIVE} share --to=anyone|--to=domain`]: {
        type: 'account_change',
        to: '--domain',
        reachesOthers: true,
      },
      [`${DRIVE} share --to=user`]: { type: 'account_change', to: '--email' },
      [`${DRIVE} share`]: { type: 'account_change', to: '--email --to' },
      [`upload, ${DRIVE} upload`]: { type: 'api_write', attach: '1' },
      [`${DRIVE} ${DELETE}, contacts ${DELETE}`]: { erases: 'items' },
      [`${DRIVE}|docs comments ${CREATE}|reply`]: { type: 'api_write', text: '2+' },
      'chat dm|messages send|create|post': { type: 'send_message', to: '1', text: '--text' },
      [`chat spaces ${CREATE}`]: { type: 'api_write', to: '--member' },
      'admin groups members add|invite': { type: 'account_change', to: '2' },
      [`${LOOK}, * ${LOOK}, * * ${LOOK}`]: READS,
      [`${CALENDAR} events|event|calendars|colors|conflicts|freebusy|acl|team|users, ${DRIVE} permissions`]: READS,
      [`auth|contacts|people|tasks|sheets|docs|slides|keep, ${DRIVE} unshare|download`]: PRIVATE,
    },
  },
  gws: {
    valueOptions: data,
    uses: {
      'gmail +send|+reply|+reply-all|+forward --draft, gmail users drafts create|update|delete': PRIVATE,
      'gmail +reply|+reply-all': { ...GWS_MAIL, reachesOthers: true },
      'gmail +send|+forward': GWS_MAIL,
      'gmail users messages|drafts send': { type: 'send_email', data, mailFile: '--upload' },
      'gmail users messages|threads delete|batchDelete': { erases: 'mail-for-good', data },
      'gmail users messages|threads trash, gmail users messages batchModify --json=*addLabelIds*trash*': {
        erases: 'items',
        data,
      },
      'gmail users settings forwardingAddresses|delegates|filters create, gmail users settings updateAutoForwarding': {
        type: 'account_change',
        data: '--json',
      },
      'calendar +insert': EVENT,
      'calendar events insert|update|patch|import|quickAdd|move|delete': { type: 'calendar_modify', data: '--json' },
      'calendar calendars clear|delete': { type: 'calendar_modify', erases: 'items', items: 'all' },
      'drive permissions create|update, calendar acl insert|update|patch': { type: 'account_change', data: '--json' },
      'drive files emptyTrash': { erases: 'items', items: 'all' },
      'drive files delete, people people batchDeleteContacts': { erases: 'items', data },
      'drive +upload, drive files create|update': { type: 'api_write', attach: '1 --upload --file' },
      'chat +send': { type: 'send_message', to: '--space', text: '--text' },
      'chat spaces messages create': { type: 'send_message', data },
      'schema, * +triage|+read|+agenda, ... list|get|search*|query|getProfile|batchGet|instances': READS,
      'auth|people|tasks|sheets|docs|slides|keep, gmail users labels|messages|threads, drive permissions delete':
        PRIVATE,
    },
  },
};
