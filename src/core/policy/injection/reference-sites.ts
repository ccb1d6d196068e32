import { isWithinDomain } from '../../actions/hosts.ts';
import { list } from '../../text/fold.ts';

/** Only their operators see who visits these, so opening a page there tells an attacker nothing. */
const REFERENCE_SITES =
  list(`github.com raw.githubusercontent.com gitlab.com stackoverflow.com stackexchange.com wikipedia.org
  arxiv.org doi.org mozilla.org w3.org whatwg.org ietf.org rfc-editor.org npmjs.com nodejs.org typescriptlang.org python.org pypi.org
  rust-lang.org docs.rs crates.io go.dev golang.org kernel.org gnu.org debian.org apache.org postgresql.org sqlite.org kubernetes.io
  docker.com react.dev readthedocs.io learn.microsoft.com docs.aws.amazon.com cloud.google.com developer.apple.com
  developer.android.com docs.oracle.com huggingface.co`);

export function isReferenceSite(site: string): boolean {
  return REFERENCE_SITES.some((domain) => isWithinDomain(site, domain));
}
