import type { Node } from 'jsonc-parser';
import { isUnencrypted } from '../core/text/loopback.ts';
import { basicAuthorization, type ExportSettings } from './export-endpoint.ts';
import { childOf, mapOf, type ReadContext, readText, section } from './fields.ts';
import { objectOnly, privateText } from './private-fields.ts';
import type { KeyPath } from './problem.ts';

// No message here quotes a value, because an endpoint or a header may hold a key.

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const OWN_HEADERS = /^(?:content-(?:type|length|encoding)|transfer-encoding|connection)$/i;
const VARIABLE = /\$\{[\w:]+\}|(?:^| )\$[A-Z_][A-Z\d_]*$/;
const NO_VARIABLES = 'variables are not filled in, so this is sent as it is written';

function readHeader(node: Node, path: KeyPath, context: ReadContext): string | undefined {
  const name = String(node.parent?.children?.[0]?.value).trim();
  const value = readText(node, path, context);
  // A whole header, with its key, may have been written as the name.
  if (!HEADER_NAME.test(name))
    context.report('error', node, path.slice(0, -1), "a header's name cannot be empty, or hold a space, : or =");
  else if (OWN_HEADERS.test(name)) context.report('warning', node, path, 'Carapace sets this header, so it is ignored');
  else if (/[^\t -~]/.test(value ?? ''))
    context.report('error', node, path, "a header's value can hold only ASCII characters, on one line");
  else {
    if (VARIABLE.test(value ?? '')) context.report('warning', node, path, NO_VARIABLES);
    return value;
  }
  return undefined;
}

const settings = section({
  endpoint: privateText(
    'The OTLP/HTTP endpoint that the log is sent to, with or without /v1/logs. Empty: off.',
    'an http or https URL, such as https://collector.example:4318, or "" for none',
    (value) => (/^https?:\/\/\S+$/i.test(value) && URL.canParse(value) ? value : undefined),
  ),
  headers: objectOnly(
    mapOf({ type: 'string' }, 'HTTP headers for that endpoint, such as a key.', readHeader),
    '{"Authorization": "Bearer KEY"}',
  ),
  caFile: privateText(
    'A PEM file of the certificate authorities to trust for that endpoint, in place of the usual ones.',
    'a path that starts with / or ~/, or "" for none',
    (value) => (/^~?\//.test(value) ? value : undefined),
  ),
});

export const logExport: typeof settings = {
  ...settings,
  read(node, path, base, context) {
    const value = objectOnly(settings, '{"endpoint": "URL"}').read(node, path, base, context);
    for (const [key, message] of doubtsAbout(value)) {
      const written = childOf(node, key);
      if (written) context.report('warning', written, [...path, key], message);
    }
    return value;
  },
};

/** Settings that are valid, but that cannot do what they seem to. */
function* doubtsAbout({ endpoint, headers, caFile }: ExportSettings): Generator<[keyof ExportSettings, string]> {
  const names = Object.keys(headers).map((name) => name.toLowerCase());
  if (caFile !== '' && !/^https:/i.test(endpoint))
    yield ['caFile', 'it has no effect until export.endpoint is an https URL'];
  if (endpoint === '') {
    if (names.length > 0) yield ['headers', 'they have no effect until export.endpoint is set'];
    return;
  }
  const url = new URL(endpoint);
  if (isUnencrypted(url)) yield ['endpoint', 'with http, the log and the headers cross the network unencrypted'];
  if (url.port === '4317')
    yield ['endpoint', 'port 4317 is usually for gRPC; Carapace sends over HTTP, usually to 4318'];
  if (/\/v1\/(?:traces|metrics)\/*$/.test(url.pathname))
    yield ['endpoint', "this path takes no logs; give the receiver's base URL, or one that ends in /v1/logs"];
  if (VARIABLE.test(endpoint)) yield ['endpoint', NO_VARIABLES];
  if (basicAuthorization(url) && names.includes('authorization'))
    yield ['endpoint', 'its user and password are ignored, because export.headers has Authorization'];
}
