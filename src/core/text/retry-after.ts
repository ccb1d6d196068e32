/** Reads a `Retry-After` header, which holds seconds or a date, as the milliseconds to wait from `now`. */
export function retryAfterMs(header: string | null | undefined, now: number): number | undefined {
  const text = header ?? '';
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text) * 1000;
  // Date.parse makes a date even of "-5".
  const date = /[a-z]/i.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}
