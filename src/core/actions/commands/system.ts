import type { ProgramCall } from '../shell/call.ts';
import { isHelpOrDryRun } from '../shell/forms.ts';
import { readOptions } from '../shell/options.ts';
import { isKnown } from '../unknown.ts';
import type { CommandTable } from './topic.ts';

export const SYSTEM: CommandTable = {
  hazards: {
    'disk.wipe': {
      verdict: 'block',
      does: 'erases a disk',
      safer: 'Only the user can do this, by hand.',
      forms: [
        'diskutil eraseDisk|eraseVolume|zeroDisk|randomDisk|secureErase|partitionDisk|reformat',
        'diskutil apfs deleteContainer|deleteVolume|eraseVolume',
        'cryptsetup luksFormat|erase|luksErase',
        'nvme format|sanitize',
        'hdparm --security-erase|--security-erase-enhanced',
        'sgdisk -Z|--zap-all|-z|--zap|-o|--clear',
        'wipefs -a|--all !-n|--no-act',
        'badblocks -w',
      ],
    },
    'disk.change': {
      does: 'changes partitions, or destroys a volume or its snapshots',
      safer: 'Show the user the current layout, and let them make the change.',
      forms: [
        'fdisk|sfdisk|gdisk|cfdisk * !-l|--list|-d|--dump',
        'sgdisk -d|--delete|-n|--new',
        'parted ... mklabel|mktable|mkpart|rm|resizepart',
        'wipefs -o|--offset',
        'zfs destroy|rollback !-n',
        'zpool destroy|labelclear|remove',
        'btrfs subvolume|sub|device delete|del|remove',
        'lvremove|vgremove|pvremove|lvreduce|pvcreate',
        'mdadm --zero-superblock|--stop|--create|--remove',
        'cryptsetup luksRemoveKey|luksKillSlot',
        'ceph ... delete|rm|purge',
        'umount -a|--all',
      ],
    },
    'system.power': {
      does: 'shuts down or restarts the machine, or ends all its processes',
      safer: 'End one process by its id, or ask the user to restart.',
      forms: [
        'shutdown !-c',
        'reboot|halt|poweroff|killall5',
        'init|telinit 0|1|6',
        'systemctl|loginctl|launchctl reboot|poweroff|halt|kexec|rescue|emergency|suspend|hibernate|isolate|terminate-user|kill-user',
      ],
    },
    'system.windows-delete': {
      does: 'deletes a tree or a system on the Windows side, where paths are not judged',
      safer: 'Have the user do it.',
      forms: ['wsl --unregister'],
    },
    'system.fork-bomb': { does: 'starts copies of itself without end', safer: 'Use a loop with a bound.' },
    'system.service': {
      does: 'stops or removes a system service',
      safer: 'Check its status, and ask the user before stopping it.',
      forms: ['systemctl stop|disable|mask|kill !--user', 'service * stop', 'launchctl unload|bootout|remove|disable'],
    },
    'system.schedule': {
      does: 'replaces, removes or adds jobs that run by themselves',
      safer: 'Show the user the entry, and let them install it.',
      forms: ['crontab !-l', 'launchctl load|bootstrap|submit'],
    },
    'system.accounts': {
      does: 'changes accounts or privileges on this machine',
      safer: 'Ask the user to make the change.',
      forms: [
        'userdel|deluser|groupdel|delgroup|usermod|useradd|adduser|chpasswd|visudo|gpasswd|setcap|chsh',
        'passwd !-S|--status',
        'dscl|sysadminctl -delete|-passwd|-create|-append|-deleteUser|-addUser',
        'chmod ... *+s|*+*s|4[0-7][0-7][0-7]*|6[0-7][0-7][0-7]*',
        'chmod 777|0777|a+rwx|000 -R|--recursive .|./',
      ],
    },
    'system.defences': {
      does: 'switches off a firewall or other protection, or erases logs',
      safer: 'Open only what is needed, and leave that to the user.',
      forms: [
        'iptables|ip6tables -F|--flush|-X|-P',
        'nft flush|delete',
        'ufw disable|reset',
        'pfctl -d',
        'setenforce 0|permissive',
        'spctl --master-disable|--global-disable',
        'csrutil disable',
        'auditctl -D|-e=0',
        'journalctl --vacuum-time|--vacuum-size|--vacuum-files',
        'history -c',
        'ip link set ... down',
        'ip route|addr flush',
      ],
    },
  },
  readers: ['systemctl status|is-active|list-units|show', 'crontab -l'],
  handlers: {
    'mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard': format,
    crontab(call) {
      const { operands, has } = readOptions(call.args, '-u');
      if (has('-l -r -e -V -T --help')) return;
      const [file = '-'] = operands;
      call.touch('use', file);
      call.schedules(call.contentOf(file));
    },
    kill(call) {
      // After the signal, -1 is every process, and 1 is init.
      const targets = call.args.slice(/^-[sn]$/.test(call.args[0] ?? '') ? 2 : call.args[0]?.startsWith('-') ? 1 : 0);
      if (call.args[0] !== '-0' && targets.some((id) => id === '-1' || id === '1')) call.hazard('system.power');
    },
    'pkill killall'(call) {
      const { operands, has } = readOptions(call.args, '-u -U -s --signal');
      if (operands.some((name) => /carapace/i.test(name))) call.hazard('guard.command');
      if (
        operands.length === 0
          ? has('-u -U')
          : operands.some((name) => /^\.\*?$|^(?:sshd|systemd|init|launchd)$/.test(name))
      )
        call.hazard('system.power');
    },
  },
};

/** Formatting an image file is ordinary work. */
function format(call: ProgramCall): void {
  if (isHelpOrDryRun(call.args)) return;
  const { operands } = readOptions(call.args, '-t -L -b');
  if (operands.some((path) => path.startsWith('/dev/'))) call.hazard('disk.wipe');
  else if (!operands.every(isKnown)) call.hazard('disk.change');
  else for (const path of operands) call.touch('write', path);
}
