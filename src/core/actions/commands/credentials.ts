import { readOptions } from '../shell/options.ts';
import { isSecretName } from '../shell/variables.ts';
import { ENVIRONMENT, SECRET, UNKNOWN } from '../unknown.ts';
import type { CommandTable } from './topic.ts';

/** Subcommands that change a store, and do not list its values. */
const CHANGES = 'set|upload|delete|rm|remove|help|-h';
const GET_SECRET = 'kubectl|oc|k get secret|secrets|secret/*|secrets/*';
const NAME_FORMATS = '-o=name|-o=wide|-o=*.metadata.name*|--output=name|--output=wide|--output=*.metadata.name*';
const SECRET_OUTPUT =
  '*password*|*secret*|*token*|*private_key*|*access_key*|*api_key*|*connection_string*|*kubeconfig*';

/**
 * Programs that print or delete a stored secret. `vendors/secret-output.ts` covers the commands whose own words say
 * so, and the path rules cover credential files.
 */
export const CREDENTIALS: CommandTable = {
  hazards: {
    'credentials.print': {
      does: 'puts a stored secret where the agent can read it',
      safer: 'Let the program that needs it fetch it, or only test that it is set.',
      forms: [
        'gh auth token',
        'opencode db *account*|*token*',
        'gh auth status -t|--show-token',
        'git credential fill',
        'gcloud auth ... print-access-token|print-identity-token|print-refresh-token',
        'gcloud secrets versions access',
        'aws secretsmanager get-secret-value|batch-get-secret-value',
        'aws configure export-credentials',
        'aws configure get *secret*|*token*',
        'az keyvault secret show|download',
        'az account get-access-token',
        `${GET_SECRET} -o|--output|-o=yaml|-o=json* !${NAME_FORMATS}`,
        `${GET_SECRET} -o=*.data*|--output=*.data*`,
        `${GET_SECRET} --template`,
        'kubectl|oc config view --raw|--flatten',
        'vault|bao read !sys/*',
        'vault|bao kv get',
        'vault|bao unwrap',
        'vault|bao print token',
        'vault|bao token lookup !-accessor',
        'aws ssm get-parameter* --with-decryption',
        'aws sts assume-role*',
        'aws kms decrypt',
        'aws-vault export',
        'aws-vault exec -j|--json',
        'gcloud ... get-key-string',
        'az ... keys|appsettings|connection-string list',
        'az ... list-keys|list-publishing-profiles|list-publishing-credentials|create-for-rbac',
        'az acr login -t|--expose-token',
        'kubectl|oc create token',
        'kubectl view-secret',
        'oc whoami -t|--show-token',
        'oc extract secret/* --to=-',
        'argocd admin initial-password',
        'git credential-* get',
        'npm|pnpm|yarn config get *authToken|*_auth|*_password',
        'heroku auth:token|config|pg:credentials:url|redis:credentials',
        `railway variables|variable|vars|var !${CHANGES}|--set|--set-from-stdin`,
        `doppler secrets !${CHANGES}|--only-names|notes|download|substitute`,
        'doppler configure get token',
        `infisical secrets !${CHANGES}|folders|generate-example-env`,
        'infisical export',
        'netlify|ntl env:list --plain|--json',
        'convex env list',
        'supabase projects api-keys',
        'firebase login:ci',
        'stripe config --list',
        'pulumi env open',
        'cloudflared tunnel token !--cred-file',
        'docker swarm join-token|unlock-key',
        'chezmoi secret keyring get',
        'dokku config|config:show|config:export',
        'scalingo|clever env !set|rm|import',
        'eas env:list|env:get --include-sensitive',
        'sst secret list',
        'dotnet user-secrets list',
        'doctl databases connection',
        'doctl registry docker-config',
        'yc lockbox payload get',
        'sf org display',
        'gcloud config config-helper',
        'rclone config show|dump',
        'mc alias export',
        'ykman oath accounts code',
        'wg showconf',
        'wg show * private-key|dump',
        'netsh wlan show ... key=clear',
        'ejson decrypt !-o',
        'passbolt get resource',
        'esc open',
        `terraform|tofu|terragrunt output -raw|-json ${SECRET_OUTPUT}`,
        'secret-tool lookup|search',
        'kwallet-query -r|--read-password',
        'systemd-creds cat|decrypt',
        'nmcli -s|--show-secrets',
        'nmcli ... show-password',
        'gpg|gpg2 --export-secret-keys|--export-secret-key|--export-secret-subkeys',
        'gpg|gpg2|age ... *secret*|*password*|*credential*|*.env* -d|--decrypt !-o|--output',
        'sops -d|--decrypt !-i|--in-place|--output',
        'sops decrypt !-i|--in-place|--output',
        'dotenvx get|keypair',
        'dotenvx decrypt --stdout',
        'rails credentials:show|credentials:fetch|secrets:show|encrypted:show',
        'pass|gopass show',
        'op read',
        'op item|document get',
        'op inject !-o|--out-file',
        'op signin --raw',
        'bw get|export|unlock !template|fingerprint',
        'bw list items',
        'bws secret list',
        'rbw get|code',
        'lpass show|export',
        'keepassxc-cli show -s|--show-protected|-a|--attributes|-t|--totp',
        'keepassxc-cli export',
        'dcli password|p|note|n|secret|otp|read',
        'keeper get|find-password|export',
        'chamber read|export|env',
        'credstash|credhub get|getall|export',
        'berglas access',
        'conjur variable get|value',
        'teller env|export|sh',
      ],
    },
    'credentials.destroy': {
      does: 'deletes keys or stored passwords',
      safer: 'Leave that to the user: a key cannot be made again.',
      forms: [
        'gpg|gpg2 --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key',
        'pass|gopass rm|remove|delete',
      ],
    },
  },
  handlers: {
    printenv: ({ args }) => (args.length === 0 ? ENVIRONMENT : args.some(isSecretName) ? SECRET : UNKNOWN),
    // These put a store's secrets into the environment of the command that they run.
    'doppler infisical railway heroku chamber aws-vault dotenvx'(call) {
      const runsCommand = call.args.some((arg) => arg === 'run' || arg === 'exec');
      if (runsCommand && call.frame.isShown && /^(?:env|printenv)$/.test(call.args.at(-1) ?? ''))
        call.hazard('credentials.print');
    },
    openssl(call) {
      const showsKey =
        /^(?:rsa|ec|pkey|pkcs8|pkcs12|base64|enc)$/.test(call.args[0] ?? '') && !call.args.includes('-pubout');
      for (const file of readOptions(call.args, '-in').all('-in')) call.touch(showsKey ? 'read' : 'use', file);
    },
  },
};
