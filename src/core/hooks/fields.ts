// A payload is checked by hand, because loading zod would double a hook's time.

export type Fields = Readonly<Record<string, unknown>>;

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** An object, also when it is given as JSON text. Empty when it is neither. */
export function fieldsOf(value: unknown): Fields {
  if (typeof value !== 'string') return typeof value === 'object' && value !== null ? (value as Fields) : {};
  try {
    return value.trimStart().startsWith('{') ? fieldsOf(JSON.parse(value)) : {};
  } catch {
    return {};
  }
}
