import type { ProgramCall } from '../shell/call.ts';
import { readOptions } from '../shell/options.ts';
import { derivedFrom, isKnown } from '../unknown.ts';
import type { CommandTable } from './topic.ts';
import { erase, transfer } from './transfer.ts';

/** Programs that change files. Their handlers only record the paths, and the path rules judge those. */
export const FILES: CommandTable = {
  handlers: {
    'rm grm srm unlink'(call) {
      const options = readOptions(call.args);
      // An argument that is not known may be `-r`.
      const recursive =
        options.has('-r -R --recursive') || options.operands.some((operand) => !isKnown(operand.charAt(0)));
      for (const path of options.operands) call.touch('delete', path, { recursive });
      return '';
    },
    'rimraf del-cli premove trash trash-put wipe'(call) {
      for (const path of readOptions(call.args).operands) call.touch('delete', path, { recursive: true });
    },
    shred(call) {
      for (const path of readOptions(call.args, '-n -s --iterations --size').operands) erase(call, path);
    },
    truncate(call) {
      for (const path of readOptions(call.args, '-s -r --size --reference').operands) erase(call, path);
    },
    shx: (call) => call.run(call.args),
    'mkdir touch rmdir mkfifo'(call) {
      for (const path of readOptions(call.args, '-m -d -t -r --mode').operands) {
        call.touch('write', path, { appends: true });
        if (call.program === 'mkdir') for (const folder of call.resolve(path)) call.shell.moves.madeFolders.add(folder);
      }
      return '';
    },
    'tee sponge'(call) {
      const options = readOptions(call.args);
      for (const path of options.operands)
        call.touch('write', path, { appends: options.has('-a --append'), content: call.stdin });
      return call.stdin;
    },
    'cp gcp install ditto mv gmv ln': transfer,
    dd(call) {
      const operand = (name: string): string | undefined =>
        call.args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
      const [input = '-', output] = [operand('if'), operand('of')];
      const content = call.read(input);
      if (output === undefined) return content;
      if (/^\/dev\/(?:zero|u?random|null)$/.test(input)) erase(call, output);
      else call.touch('write', output, { content: derivedFrom(content) });
      return '';
    },
    'chmod chown chgrp chattr setfacl'(call) {
      // A mode such as `-w` looks like an option.
      const args = call.args.map((arg) => (call.program !== 'setfacl' && /^-[rwxstia]+$/.test(arg) ? 'mode' : arg));
      const options = readOptions(args, '-m -x');
      const paths = options.operands.slice(call.program === 'setfacl' || options.has('--reference') ? 0 : 1);
      for (const path of paths) call.touch('permit', path, { recursive: options.has('-R --recursive') });
      return '';
    },
    'tar gtar bsdtar': tar,
    'zip 7z 7za'(call) {
      const options = readOptions(call.args, '-P -x -i');
      const [archive, ...sources] = options.operands.slice(call.program === 'zip' ? 0 : 1);
      if (archive) call.touch('write', archive, { appends: true });
      for (const source of sources) call.read(source, { recursive: true });
      if (options.has('-m -sdel')) for (const source of sources) call.touch('move', source, { recursive: true });
    },
    unzip(call) {
      call.touch('write', readOptions(call.args, '-d -x -P').last('-d') ?? '.', { appends: true });
    },
    'ssh-keygen'(call) {
      const options = readOptions(call.args, '-f -t -b -C -N -P -R -F');
      if (!options.has('-l -y -R -F -e -B'))
        for (const key of options.all('-f'))
          if (call.resolve(key).some((path) => call.context.disk.kindOf(path))) call.touch('write', key);
    },
    'gzip bzip2 xz zstd gpg age'(call) {
      const options = readOptions(call.args, '-o -r -i -u --output --recipient');
      return derivedFrom(call.stdin ?? '', ...options.operands.map((path) => call.read(path)));
    },
    patch(call) {
      const options = readOptions(call.args, '-i -p -d -o');
      for (const path of [...options.operands.slice(0, 1), ...options.all('-o')])
        call.touch('write', path, { appends: true });
      for (const [, path = ''] of (call.stdin ?? '').matchAll(/^\+\+\+ (?:b\/)?(\S+)/gm))
        call.inFolder(options.last('-d')).touch('write', path, { appends: true });
    },
  },
};

function tar(call: ProgramCall): string {
  const [first = '', ...rest] = call.args;
  const options = readOptions(
    [first.startsWith('-') ? first : `-${first}`, ...rest],
    '-f -C -T -X -I --file --directory --exclude --files-from',
  );
  const inner = call.inFolder(options.last('-C --directory'));
  const archive = options.last('-f --file') ?? '-';
  if (options.has('-x --extract')) inner.touch('write', '.', { appends: true });
  if (!options.has('-c -r -u --create --append')) return derivedFrom(call.contentOf(archive));
  call.touch('write', archive);
  for (const source of options.operands) {
    inner.touch('read', source, { recursive: true });
    if (options.has('--remove-files')) inner.touch('delete', source, { recursive: true });
  }
  return derivedFrom();
}
