/**
 * The vocabulary of one subject in English, Japanese and Chinese, as lists separated by white space. English matches
 * whole words by stem. `_` joins the words of a phrase, and a matched phrase hides its single words. Japanese and
 * Chinese match anywhere, longest first.
 */
export interface Category {
  /** `work` and `leisure` are topics. A `means`, such as reading or filing, serves any goal, so it is never drift. */
  readonly kind: 'work' | 'leisure' | 'means';
  /** Each of these alone shows that a text is about the subject. */
  readonly words: string;
  /** Each of these is common in the subject, and in others too. */
  readonly hints: string;
  /** Domains. Each covers its subdomains, unless one of those is listed itself. */
  readonly sites: string;
  /** The categories that a goal in this one often leads into. */
  readonly near: string;
}
