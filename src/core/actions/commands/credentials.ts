import { readOptions } from '../shell/options.ts';
import { isSecretName } from '../shell/variables.ts';
import { ENVIRONMENT, SECRET, UNKNOWN } from '../unknown.ts';
import type { CommandTable } from './topic.ts';

/** Programs that print or delete a stored secret. The path rules cover credential files. */
export const CREDENTIALS: CommandTable = {
  hazards: {
    'credentials.print': {
      does: 'puts a stored secret where the agent can read it',
      safer: 'Let the program that needs it fetch it, or only test that it is set.',
      forms: [
        'gh auth token',
        'gh auth status -t|--show-token',
        'git credential fill',
        'gcloud auth ... print-access-token|print-identity-token|print-refresh-token',
        'gcloud secrets versions access',
        'aws secretsmanager get-secret-value|batch-get-secret-value',
        'aws ssm get-parameter* --with-decryption',
        'aws configure export-credentials',
        'aws configure get *secret*|*token*',
        'az keyvault secret show|download',
        'az account get-access-token',
        'kubectl|oc get secret|secrets|secret/* -o|--output|-o=yaml|-o=json*',
        'kubectl|oc config view --raw|--flatten',
        'vault read',
        'vault kv get',
        'heroku auth:token',
        'security find-generic-password|find-internet-password -w|-g',
        'security dump-keychain|export',
        'secret-tool lookup|search',
        'gpg|gpg2 --export-secret-keys|--export-secret-key|--export-secret-subkeys',
        'pass|gopass show',
        'op read',
        'op item get',
        'bw get|export',
      ],
    },
    'credentials.destroy': {
      does: 'deletes keys or stored passwords',
      safer: 'Leave that to the user: a key cannot be made again.',
      forms: [
        'gpg|gpg2 --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key',
        'security delete-*',
        'pass|gopass rm',
      ],
    },
  },
  handlers: {
    printenv: ({ args }) => (args.length === 0 ? ENVIRONMENT : args.some(isSecretName) ? SECRET : UNKNOWN),
    openssl(call) {
      const showsKey =
        /^(?:rsa|ec|pkey|pkcs8|pkcs12|base64|enc)$/.test(call.args[0] ?? '') && !call.args.includes('-pubout');
      for (const file of readOptions(call.args, '-in').all('-in')) call.touch(showsKey ? 'read' : 'use', file);
    },
  },
};
