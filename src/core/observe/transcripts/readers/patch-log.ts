import * as z from 'zod';
import { ForgeError, MAX_NESTING } from '../../../base';
import { isFields, type Fields } from './reader';

const Key = z.union([z.string().refine((key) => key !== '__proto__'), z.number().int().nonnegative()]);
const Path = z.array(Key).min(1).max(MAX_NESTING);

const Patch = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal(0), v: z.custom<Fields>(isFields) }),
  z.object({ kind: z.literal(1), k: Path, v: z.unknown().optional() }),
  z.object({
    kind: z.literal(2),
    k: Path,
    v: z.array(z.unknown()).default([]),
    i: z.number().int().nonnegative().optional(),
  }),
  z.object({ kind: z.literal(3), k: Path }),
]);

/** Applies one entry of VS Code's log of changes to a stored object, and gives the object. Throws when it does not fit. */
export function applyPatch(state: Fields, entry: unknown): Fields {
  const patch = Patch.parse(entry);
  if (patch.kind === 0) return patch.v;
  const key = patch.k.at(-1) ?? '';
  const parent = patch.k.slice(0, -1).reduce<unknown>(child, state);
  const fits = Array.isArray(parent) ? typeof key === 'number' && key <= parent.length : isFields(parent);
  if (!fits) throw new ForgeError('failed', 'it changes something that no earlier line created');
  const target = parent as Fields;
  if (patch.kind === 1) target[key] = patch.v;
  else if (patch.kind === 3) delete target[key];
  else {
    const items = child(parent, key);
    target[key] = [...(Array.isArray(items) ? items.slice(0, patch.i) : []), ...patch.v];
  }
  return state;
}

/** Only own properties are followed, so that no path leads to a prototype. */
function child(parent: unknown, key: string | number): unknown {
  return typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
    ? (parent as Fields)[key]
    : undefined;
}
