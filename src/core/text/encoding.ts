export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export interface DecodedText {
  readonly text: string;
  readonly encoding: Encoding;
  readonly hasBom: boolean;
  /** The last byte of a UTF-16 file whose length is odd. Only `decodeLosslessly` sets it. */
  readonly oddByte?: Buffer;
}

/** A byte that is not valid UTF-8 is held as the lone surrogate at this offset, as Python's `surrogateescape` does. */
const ESCAPE_OFFSET = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** Reads UTF-8 or UTF-16, with or without a byte order mark. Invalid bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const encoding = encodingOf(bytes);
  return { text: new TextDecoder(encoding).decode(bytes), encoding, hasBom: getBOMEncoding(bytes) !== null };
}

/**
 * Libraries do not tell UTF-16 without a byte order mark from UTF-8, since both can be valid. Such a file starts with
 * an ASCII character, and the position of that character's zero byte gives the byte order.
 */
function encodingOf(bytes: Uint8Array): Encoding {
  const [first, second] = bytes;
  return (
    getBOMEncoding(bytes) ??
    (second === 0 && first !== 0 ? 'utf-16le' : first === 0 && second !== 0 ? 'utf-16be' : 'utf-8')
  );
}

function getBOMEncoding([first, second, third]: Uint8Array): Encoding | null {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  return first === 0xef && second === 0xbb && third === 0xbf ? 'utf-8' : null;
}

/**
 * Reads a file that will be edited and written back. Decoders discard invalid bytes, so this puts them back into the
 * text in a form that `encodeText` restores.
 */
export function decodeLosslessly(bytes: Buffer): DecodedText {
  const decoded = decodeText(bytes);
  if (encodeText(decoded).equals(bytes)) return decoded;
  const body = bytes.subarray(encodeText({ ...decoded, text: '' }).length);
  if (decoded.encoding === 'utf-8') return { ...decoded, text: escapeInvalidBytes(decoded.text, body) };
  const units = Buffer.from(body.subarray(0, body.length - (body.length % 2)));
  const text = (decoded.encoding === 'utf-16be' ? units.swap16() : units).toString('utf16le');
  return { ...decoded, text, oddByte: body.subarray(units.length) };
}

/** The invalid bytes are whatever lies between the pieces that decoded cleanly. */
function escapeInvalidBytes(text: string, bytes: Buffer): string {
  let offset = 0;
  return text.replace(/\uFFFD*([^\uFFFD]*)/g, (_match, piece: string) => {
    const start = piece === '' ? bytes.length : bytes.indexOf(piece, offset);
    const invalid = Array.from(bytes.subarray(offset, start), (byte) => String.fromCharCode(ESCAPE_OFFSET + byte));
    offset = start + Buffer.byteLength(piece);
    return invalid.join('') + piece;
  });
}

export function encodeText({ text, encoding, hasBom, oddByte = Buffer.alloc(0) }: DecodedText): Buffer {
  const marked = hasBom ? `\uFEFF${text}` : text;
  if (encoding === 'utf-8') {
    const encodePiece = (piece: string, index: number): Buffer =>
      index % 2 === 1 ? Buffer.of(piece.charCodeAt(0) - ESCAPE_OFFSET) : Buffer.from(piece);
    return Buffer.concat(marked.split(ESCAPED_BYTE).map(encodePiece));
  }
  const units = Buffer.from(marked, 'utf16le');
  return Buffer.concat([encoding === 'utf-16be' ? units.swap16() : units, oddByte]);
}

/** Converts a stream of text in any of these encodings to UTF-8. */
export async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    yield decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}
