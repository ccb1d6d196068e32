#!/usr/bin/env node
// The entry file. It is built as CommonJS and kept tiny, so that a hook loads none of the command line's code.

type Hooks = typeof import('./doors/hooks/main.ts');

const args = process.argv.slice(2);
const [command, operand = '-'] = args;
const hasOneOperand = args.length === 2 && !operand.startsWith('-');
const hooks = (): Hooks => require('./doors/hooks/main.ts');

if (command === 'hook' && hasOneOperand) {
  // A crash must exit with code 2, because most hosts let the tool run on any other code.
  const crash = (error: unknown): never => {
    console.error(`Carapace failed, so this is denied: ${error}`);
    process.exit(2);
  };
  process.on('uncaughtException', crash);
  hooks().runHook(operand).then(process.exit, crash);
} else if (command === 'resident' && hasOneOperand && /^[\da-f]{16}$/.test(operand)) {
  // Only a hook starts this. It is no command for people.
  hooks()
    .runResident(operand)
    .then(() => process.exit());
} else if (command === 'first-checkpoint' && hasOneOperand) {
  // Nor is this. A session's start leaves it running.
  hooks().runFirstCheckpoint(operand);
} else {
  import('./doors/cli/main.ts').then(({ main }) => main(args));
}
