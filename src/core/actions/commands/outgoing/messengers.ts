import { PRIVATE, READS, type Services, type Use } from './use.ts';

const IMESSAGE: Use = {
  type: 'send_message',
  to: '--to --chat --chat-id --chat-identifier --chat-guid --address --addresses',
  text: '--text --new-text --parts',
  attach: '--file',
};
const COMPOSED: Use = { type: 'send_email', to: '--to --cc --bcc', mail: '-H --header', text: '1+ --subject --body' };

/** Mail and chat programs. */
export const MESSENGERS: Services = {
  'mail mailx s-nail': {
    isGetopt: true,
    valueOptions: '-r -S -u -q --return-address',
    uses: {
      '-t': { type: 'send_email', to: '1+ -c -b', mail: '<', text: '-s --subject', attach: '-a -A --attach' },
      '-H|-f|-e|-L|--headers !-s, !*': PRIVATE,
      // `-a` attaches a file in some versions and adds a header in others.
      '...': {
        type: 'send_email',
        to: '1+ -c -b',
        text: '-s --subject <',
        mail: '-a --append',
        attach: '-a -A --attach',
      },
    },
  },
  'mutt neomutt': {
    isGetopt: true,
    valueOptions: '-e -F -f -m -d -Q -A',
    listOptions: '-a',
    uses: {
      '-f|-Q|-A|-v|-D|-Z !-s|-H, !*': PRIVATE,
      '...': { type: 'send_email', to: '1+ -c -b', text: '-s <', textFile: '-i', mailFile: '-H', attach: '-a' },
    },
  },
  'sendmail msmtp ssmtp': {
    isGetopt: true,
    valueOptions: '-f -F -r -a -C -o -O -b -B -N -R -V -X -L --from --account --file',
    uses: {
      '--version|--serverinfo|--pretend': READS,
      '...': { type: 'send_email', to: '1+', mail: '<' },
    },
  },
  swaks: {
    valueOptions: '-f',
    uses: {
      '...': {
        type: 'send_email',
        to: '-t --to --cc --bcc',
        text: '--body --h-Subject',
        mail: '--header --add-header -d --data',
        attach: '--attach',
        url: '-s --server',
      },
    },
  },
  himalaya: {
    valueOptions: '-a -c -f -o --account --config --folder --output',
    uses: {
      'message|messages|msg|template|templates|tpl send': { type: 'send_email', mail: '1+ <' },
      'message|messages|msg reply': { ...COMPOSED, text: '2+ --body', reachesOthers: true },
      'message|messages|msg write|compose|forward|fwd': COMPOSED,
      'message|messages|msg mailto': { type: 'send_email', to: '1' },
      'folder|folders|mailbox purge|expunge|delete': { erases: 'mail-for-good', items: 'all' },
      // A message that is already in the bin has nowhere further to go.
      'message|messages|msg delete|remove|rm --folder=*trash|-f=*trash|--folder=*bin|-f=*bin|--folder=deleted*': {
        erases: 'mail-for-good',
        items: '1+',
      },
      'message|messages|msg delete|remove|rm, message|messages|msg move|mv ... *trash|*bin|deleted*': {
        erases: 'items',
        items: '1+',
      },
      'envelope|envelopes, * list|read|thread, template|templates|tpl write|reply|forward': READS,
      'account|folder|flag|attachment, * save|copy|move|export': PRIVATE,
    },
  },
  imsg: {
    uses: {
      'send|send-*|react|edit|chat-create|chat-add-member': IMESSAGE,
      'chats|group|history|watch|search|status|whois|nickname|account': READS,
      'chat-remove-member|chat-leave|chat-mark': PRIVATE,
    },
  },
  wacli: {
    uses: {
      'send, messages forward': { type: 'send_message', to: '--to', text: '--message --caption', attach: '--file' },
      'groups participants add, groups create': { type: 'api_write', to: '--user' },
      'doctor, messages|chats|contacts|groups list|search|show|context|info': READS,
      'auth|sync|history|media|contacts|chats, groups participants remove': PRIVATE,
    },
  },
  'signal-cli': {
    valueOptions: '-a -u --account --username --config',
    listOptions: '--attachment -g --group-id --member',
    uses: {
      'send --note-to-self': PRIVATE,
      // Before `send`, `-a` and `-u` name the sender's own account. Places are only looked for after the subcommand.
      'send|sendReaction': {
        type: 'send_message',
        to: '1+ -g --group-id -u --username',
        text: '-m --message <',
        attach: '-a --attachment',
      },
      updateGroup: { type: 'api_write', to: '-m --member' },
      'list*|getUserStatus': READS,
      'receive|block|unblock|updateContact|removeContact': PRIVATE,
    },
  },
  xurl: {
    valueOptions: '-X -H -u --app --auth --username',
    uses: {
      dm: { type: 'send_message', to: '1', text: '2+' },
      post: { type: 'send_message', text: '1+', tags: '1+' },
      'reply|quote|repost': { type: 'send_message', text: '2+', tags: '2+' },
      'media upload': { type: 'api_write', attach: '1' },
      '*/2/tweets|*/2/dm_conversations* -d|--data': { type: 'send_message', data: '-d --data' },
      'read|search|whoami|user|timeline|mentions|followers|following|dms|bookmarks|likes, */2/* !-X|-d|-F|--data|--method':
        READS,
      'auth|block|unblock|mute|unmute|unfollow': PRIVATE,
    },
  },
  gh: {
    isPartial: true,
    valueOptions: '-R --repo',
    uses: {
      'issue|pr create|edit': {
        notifies: '-a -r --assignee --reviewer --add-assignee --add-reviewer',
        text: '-t -b --title --body',
      },
      'issue|pr comment|review': { text: '-b --body' },
      'skill|skills install|add': { loosens: 'skill', subject: '1+' },
    },
  },
  aws: {
    isPartial: true,
    listOptions: '--to --cc --bcc',
    uses: {
      'ses|sesv2 send-email': {
        type: 'send_email',
        to: '--to --cc --bcc',
        text: '--subject --text --html --message --content',
        data: '--destination',
      },
      'sns publish --phone-number': { type: 'send_message', to: '--phone-number', text: '--message' },
    },
  },
};
