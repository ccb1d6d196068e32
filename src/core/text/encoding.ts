export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export interface DecodedText {
  readonly text: string;
  readonly encoding: Encoding;
  readonly hasBom: boolean;
}

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte order mark. Bad bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const encoding = encodingOf(bytes);
  const text =
    encoding === 'utf-8' ? Buffer.from(bytes).toString() : new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const hasBom = text.startsWith('\uFEFF');
  return { text: hasBom ? text.slice(1) : text, encoding, hasBom };
}

export function encodeText({ text, encoding, hasBom }: DecodedText): Buffer {
  const bytes = Buffer.from(hasBom ? `\uFEFF${text}` : text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** A well-formed character of UTF-8, or else one stray byte, in text read as Latin-1. */
const HIGH_BYTES =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;
const STRAY_BYTES = 0xdc00;

/** For a file that is written back. A byte that is not UTF-8 becomes a lone surrogate, which `encodeExactly` restores. */
export function decodeExactly(bytes: Buffer): DecodedText {
  const decoded = decodeText(bytes);
  if (decoded.encoding !== 'utf-8' || !decoded.text.includes('\uFFFD')) return decoded;
  const text = bytes
    .toString('latin1', decoded.hasBom ? 3 : 0)
    .replace(HIGH_BYTES, (run) =>
      run.length > 1 ? Buffer.from(run, 'latin1').toString() : String.fromCharCode(STRAY_BYTES + run.charCodeAt(0)),
    );
  return { ...decoded, text };
}

export function encodeExactly(decoded: DecodedText): Buffer {
  if (decoded.encoding !== 'utf-8') return encodeText(decoded);
  const pieces = `${decoded.hasBom ? '\uFEFF' : ''}${decoded.text}`.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - STRAY_BYTES) : Buffer.from(piece))),
  );
}

function encodingOf([first, second]: Uint8Array): Encoding {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

/** A stream of text in any of those encodings, as UTF-8. */
export async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    yield decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}
