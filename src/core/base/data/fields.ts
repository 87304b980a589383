// Parsed JSON of unknown shape, taken apart without a schema. Hooks load this, and zod would double their time.

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An object, also when it is given as JSON text. Empty when it is neither. */
export function fieldsOf(value: unknown): Fields {
  if (typeof value !== 'string') return isFields(value) ? value : {};
  try {
    return value.trimStart().startsWith('{') ? fieldsOf(JSON.parse(value)) : {};
  } catch {
    return {};
  }
}

export function stringOrEmpty(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
