import { basename } from 'node:path';
import type { Command } from 'commander';
import { printable, printableJson } from '../../core/text/display.ts';
import { inFolder, layerNotesOn, layersReport, withoutLayers } from '../../engine/settings/layers.ts';
import {
  configPath,
  describeProblem,
  getSetting,
  setSetting,
  type Validation,
  validateConfig,
  validateLayers,
} from '../../engine/settings/settings.ts';
import { layersLines } from '../views/layers.ts';
import { EXIT, type JsonOption, print, report, tell, withRuntime } from './io.ts';

export function addConfigCommands(program: Command): void {
  const config = program
    .command('config')
    .description('show, check and change the rules')
    .addHelpText(
      'after',
      `
Examples:
  carapace config get security.spendingLimits
  carapace config layers
  carapace config set security.spendingLimits.daily 100
  carapace config set security.contacts.blocked '["@spam.example"]'`,
    );

  config
    .command('path')
    .description('print where the config file is')
    .option('--json', 'print JSON')
    .action((options: JsonOption) => report(options, { path: configPath() }, () => [configPath()]));

  config
    .command('validate')
    .description('list the faults in the config and its layers, or in another file; exits 1 if it is unusable')
    .argument('[file]')
    .option('--json', 'print JSON')
    .action(validate);

  config
    .command('layers')
    .description("show what the repository's and the organisation's rules add to yours")
    .argument('[folder]', 'Default: here')
    .option('--json', 'print JSON')
    .action((folder: string | undefined, options: JsonOption) =>
      withRuntime((runtime) => {
        const layers = layersReport(runtime, folder ?? process.cwd());
        report(options, layers, () => layersLines(layers));
      }),
    );

  config
    .command('get')
    .description('print a setting as it is in force here, or all of them')
    .argument('[key]', 'such as security.mode')
    .option('--json', 'print text as JSON too')
    .action((key: string | undefined, { json }: JsonOption) =>
      withRuntime((runtime) => {
        const value = getSetting(inFolder(runtime, process.cwd()), key);
        print(typeof value === 'string' && !json ? printable(value) : printableJson(value, 2));
        if (runtime.config().source !== 'file')
          tell('config.json is unusable, so this is not from it. Run `carapace config validate`.');
        for (const note of layerNotesOn(runtime, process.cwd(), key)) tell(printable(note));
      }),
    );

  config
    .command('set')
    .description("change one setting; the file's comments and layout are kept")
    .argument('<key>')
    .argument('<value>', 'JSON, or bare text. A list or an object replaces the whole of it')
    .action((key: string, value: string) =>
      withRuntime((runtime) => {
        const known = new Set(runtime.config().problems.map(({ message }) => message));
        const earlier = getSetting(withoutLayers(runtime), key);
        const name = setSetting(runtime, key, value);
        if (runtime.config().source === 'file') tellChange(name, earlier, getSetting(withoutLayers(runtime), name));
        else tell(`${name} is saved, but other faults keep the file from applying. Run \`carapace config validate\`.`);
        // A change to one key can leave another without effect, as a lower limit does to the threshold for asking.
        for (const { key: about, message } of runtime.config().problems)
          if (about.startsWith(name) || !known.has(message))
            tell(printable(`Note: ${about === name ? '' : `${about}: `}${message}.`));
        for (const note of layerNotesOn(runtime, process.cwd(), name)) tell(printable(note));
        if (/^anchor\.(?:goals|priorities|constraints)/.test(name))
          tell('This is recited to agents and graded, not enforced.');
      }),
    );
}

/** A list is replaced whole, which surprises someone who meant to add to it, so what it lost is shown too. */
function tellChange(name: string, earlier: unknown, now: unknown): void {
  tell(`${name} = ${JSON.stringify(now)}`);
  if (!Array.isArray(earlier) || !Array.isArray(now)) return;
  const kept = new Set(now.map((item) => JSON.stringify(item)));
  const lost = earlier.filter((item) => !kept.has(JSON.stringify(item)));
  if (lost.length > 0) tell(`This replaced the whole list, which no longer holds ${printableJson(lost)}.`);
}

async function validate(file: string | undefined, options: JsonOption): Promise<void> {
  // Opening the runtime creates the default config, so that a first run does not report a missing file.
  let layered: Validation | undefined;
  if (file === undefined)
    await withRuntime((runtime) => {
      layered = validateLayers(runtime, process.cwd());
    });
  const path = file ?? configPath();
  const own = validateConfig(path);
  const result = {
    valid: own.valid && layered?.valid !== false,
    problems: [...own.problems, ...(layered?.problems ?? [])],
  };
  report(options, result, () => [
    ...result.problems.map((problem) =>
      printable(
        `${problem.severity}: ${describeProblem(problem).replace('config.json', () => problem.file ?? basename(path))}`,
      ),
    ),
    !result.valid && own.valid
      ? 'Your own config is valid, and another layer is faulty.'
      : result.valid
        ? `The config is valid${result.problems.length > 0 ? ', with warnings' : ''}.`
        : 'The config is unusable.',
  ]);
  if (!result.valid) process.exitCode = EXIT.error;
}
