import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withValue } from '../../src/config/edit.ts';
import { decodeLosslessly, decodeText, encodeText } from '../../src/core/text/encoding.ts';

const ENCODERS = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text) => Buffer.from(text, 'utf16le').swap16(),
};
const FORMS = Object.keys(ENCODERS).flatMap((encoding) => [true, false].map((hasBom) => ({ encoding, hasBom })));
const config = (daily) => `// José, 日本 🦀\n{ "security": { "spendingLimits": { "daily": ${daily} } } }\n`;
const setDaily = (bytes) => withValue(bytes, 'security.spendingLimits.daily', '75');

test.for(FORMS)('$encoding with hasBom $hasBom is read, and an edit keeps that form', ({ encoding, hasBom }) => {
  const encode = (text) => ENCODERS[encoding](hasBom ? `\uFEFF${text}` : text);
  expect(decodeText(encode(config(10)))).toEqual({ text: config(10), encoding, hasBom });
  expect(setDaily(encode(config(10)))).toEqual(encode(config(75)));
});

test('an edit keeps a byte in a comment that is not UTF-8', () => {
  const file = (daily) => Buffer.concat([Buffer.from('// caf\xe9\n', 'latin1'), Buffer.from(config(daily))]);
  expect(setDaily(file(10))).toEqual(file(75));
});

test('the text around an invalid byte is still readable', () => {
  const bytes = Buffer.concat([Buffer.from('日本'), Buffer.of(0x97), Buffer.from('é')]);
  expect(decodeLosslessly(bytes).text).toMatch(/^日本.é$/);
});

test('any bytes are written back as they were read', () => {
  const fragments = [
    'efbbbf',
    'fffe',
    'feff',
    'efbfbd',
    'e697a5',
    'f09fa680',
    'e697',
    '97',
    'e9',
    'd8',
    'dc',
    '00',
    '61',
  ];
  const property = fc.property(fc.array(fc.constantFrom(...fragments)), (hex) => {
    const bytes = Buffer.from(hex.join(''), 'hex');
    expect(encodeText(decodeLosslessly(bytes))).toEqual(bytes);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
