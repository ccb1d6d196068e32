/** Any value of an environment variable that a host may take to mean "on". */
export const IS_ON = /^(?!(?:0|false|no|off)?$)/i;
