/** What the `action` of a rule may be. Each names what a call does, whichever tool or program does it. */
export const RULE_ACTIONS = [
  'pay',
  'send',
  'send-mail',
  'send-chat',
  'visit',
  'delete',
  'delete-file',
  'delete-mail',
  'push',
  'force-push',
  'install',
] as const;
export type RuleAction = (typeof RULE_ACTIONS)[number];

/** The conditions that narrow an action, each with the actions that it can narrow. */
export const DETAIL_ACTIONS: Readonly<Record<RuleDetail, readonly RuleAction[]>> = {
  recipient: ['send', 'send-mail', 'send-chat', 'pay'],
  site: ['visit', 'pay'],
  amountOver: ['pay'],
  dailyOver: ['pay'],
};
export type RuleDetail = 'recipient' | 'site' | 'amountOver' | 'dailyOver';
