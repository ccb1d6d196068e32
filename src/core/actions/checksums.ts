// Each function takes a number without its separators, in upper case.

function weightedSum(digits: string, weightAt: (index: number) => number): number {
  return [...digits].reduce((sum, digit, index) => sum + Number(digit) * weightAt(index), 0);
}

export function passesLuhn(text: string): boolean {
  const digits = [...text.replace(/\D/g, '')].reverse().map(Number);
  const weighted = digits.map((digit, index) => (index % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return weighted.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
}

/** ISO 13616. */
export function isIban(text: string): boolean {
  const digits = [...text.slice(4), ...text.slice(0, 4)].map((character) => Number.parseInt(character, 36)).join('');
  return text.length >= 15 && [...digits].reduce((rest, digit) => (rest * 10 + Number(digit)) % 97, 0) === 1;
}

/** Japan's individual number. */
export function isMyNumber(digits: string): boolean {
  const rest = weightedSum(digits.slice(0, 11), (index) => (index < 5 ? 6 - index : 12 - index)) % 11;
  return Number(digits[11]) === (rest <= 1 ? 0 : 11 - rest);
}

/** China's resident id, by ISO 7064 MOD 11-2. */
export function isResidentId(text: string): boolean {
  return '10X98765432'[weightedSum(text.slice(0, 17), (index) => 2 ** (17 - index) % 11) % 11] === text[17];
}

/** Brazil's CPF, which ends in two check digits. */
export function isCpf(digits: string): boolean {
  return [9, 10].every(
    (length) =>
      ((weightedSum(digits.slice(0, length), (index) => length + 1 - index) * 10) % 11) % 10 === Number(digits[length]),
  );
}
