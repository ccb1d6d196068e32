import type { Behaviour } from '../../core/actions/tools/profile.ts';
import { textAt } from '../shared/event-fields.ts';
import type { BuiltInTools } from '../shared/hook-protocol.ts';
import { CHANGES, READS, withRole } from '../shared/tools.ts';

/** The commands of a paired device. Their arguments are the JSON in `invokeParamsJson`. Any other is judged by its name. */
const INVOKE: Behaviour = {
  actionArgument: 'invokeCommand',
  actions: {
    'sms.send': { type: 'send_message', arguments: { to: 'recipient', message: 'message' } },
    'system.run system.run.prepare': {
      type: 'shell_command',
      arguments: { '*': 'none', ...withRole('command', 'command rawCommand') },
    },
    'calendar.add': { type: 'calendar_modify' },
    'contacts.add reminders.add': CHANGES,
    [`sms.search contacts.search callLog.search calendar.events reminders.list photos.latest motion.activity
      motion.pedometer health.summary location.get camera.list notifications.list device.status device.info
      device.permissions device.health device.apps system.which system.notify`]: READS,
  },
};

/** The tools that act on a paired phone or computer. */
export const NODE_TOOLS: BuiltInTools = {
  nodes: () => ({
    actions: {
      approve: { type: 'account_change', loosens: 'pairing', arguments: { '*': 'none', node: 'subject' } },
      'reject camera_ptz': CHANGES,
      invoke: INVOKE,
      notifications_action: {
        actionArgument: 'notificationAction',
        actions: {
          'open dismiss': CHANGES,
          reply: { type: 'send_message', arguments: { '*': 'none', notificationReplyText: 'message' } },
        },
      },
      'camera_snap camera_clip screen_record screen_snapshot': { arguments: { '*': 'none', outPath: 'write' } },
      // `notify` shows a notice on the user's own device.
      [`status describe pending notify camera_list photos_latest location_get notifications_list device_status device_info
        device_permissions device_health which`]: READS,
    },
  }),
  canvas: { type: 'browse_new_domain', arguments: { '*': 'none', url: 'url', target: 'url', javaScript: 'code' } },
  file_fetch: { type: 'read', arguments: { '*': 'none', path: 'read' } },
  dir_fetch: (args) => ({ kind: 'read', paths: [textAt(args, 'path')], recursive: true }),
  file_write: { type: 'file_write', arguments: { '*': 'none', path: 'write' } },
  'dir_list node_inference': READS,
};
