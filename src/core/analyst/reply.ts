// Finds the answer in what a model wrote, and takes it apart into items that stand or fall alone.
import { createScanner, type SyntaxKind } from 'jsonc-parser';
import * as z from 'zod';
import { ForgeError, MalformedFile, checkShape, count, describeCause, lineAt, parseJson, visibleText } from '../base';
import { holdsMask, maskSecrets, maskValue } from '../store';
import { MAX_REPLY_CHARACTERS } from './analyst';
import { excerptOf } from './quotations';

export const Refusal = z.object({ item: z.string(), reason: z.string() });
export type Refusal = z.infer<typeof Refusal>;

export type Reply = Record<string, unknown>;
const Reply = z.record(z.string(), z.unknown());

/** One item of the right shape. `name` says where it stands in the reply, such as "mistakes 3". */
export interface Named<T> {
  name: string;
  value: T;
}

const MOST_UNCLOSED = 10;
const OBJECT_START = /\{(?=\s*["}])/g;
const [OPEN, CLOSE, END] = [1, 2, 17] as SyntaxKind[];

/** Models put fences, sentences and first attempts around their JSON. The last object that names a dossier counts, or else the longest. */
export function readReply(text: string, file: string): Reply {
  if (text.trim() === '') throw new MalformedFile({ file, message: 'it is empty' });
  if (text.length > MAX_REPLY_CHARACTERS)
    throw new MalformedFile({ file, message: `it is longer than ${count(MAX_REPLY_CHARACTERS, 'character')}` });
  const objects = objectsIn(text);
  const found =
    objects.findLast(({ json }) => /"dossier"\s*:\s*"d-/.test(json)) ??
    objects.toSorted((left, right) => right.json.length - left.json.length)[0];
  if (!found) throw new MalformedFile({ file, message: `it holds no JSON object, only prose (${excerptOf(text)})` });
  if (!found.isClosed) throw new MalformedFile({ file, message: 'its JSON breaks off before its end' });
  // With the lines before it, an error names the line of the reply.
  return parseJson('\n'.repeat(lineAt(text, found.start) - 1) + found.json, Reply, file);
}

function objectsIn(text: string): { start: number; json: string; isClosed: boolean }[] {
  const objects = [];
  let [end, closed] = [0, 0];
  const scanner = createScanner(text, true);
  for (const { index: start } of text.matchAll(OBJECT_START)) {
    // What looked like the start of an object may have been prose.
    if (start < end || objects.length - closed >= MOST_UNCLOSED) continue;
    scanner.setPosition(start);
    let depth = 0;
    let token;
    do {
      token = scanner.scan();
      depth += Number(token === OPEN) - Number(token === CLOSE);
    } while (depth > 0 && token !== END);
    objects.push({ start, json: text.slice(start, scanner.getPosition()), isClosed: depth === 0 });
    if (depth === 0) [end, closed] = [scanner.getPosition(), closed + 1];
  }
  return objects;
}

/** Collects what is refused while a reply is checked. */
export class Checking {
  readonly refused: Refusal[] = [];

  constructor(
    private readonly reply: Reply,
    fields: readonly string[],
  ) {
    const asked = fields.map((field) => `"${field}"`).join(', ');
    for (const field of Object.keys(reply).filter((each) => each !== 'dossier' && !fields.includes(each)))
      this.refuse(excerptOf(field), `The dossier asks only for ${asked}.`);
  }

  has(field: string): boolean {
    return (this.reply[field] ?? undefined) !== undefined;
  }

  /** The items of one field that have the right shape and hold no secret. */
  items<T>(field: string, schema: z.ZodType<T>): Named<T>[] {
    const given = this.reply[field] ?? [];
    const named = Array.isArray(given)
      ? given.map((value: unknown, index) => ({ name: `${field} ${index + 1}`, value }))
      : [{ name: field, value: given }];
    return this.passing(named, (value, name) => {
      const item = checkShape(withoutNulls(value), schema, { file: name });
      const { quote, ...own } = item instanceof Object ? (item as Reply) : { quote: '', item };
      // A quotation may hold a mask, as its source does. Advice with one is of no use.
      if (holdsMask(JSON.stringify(own, maskValue)) || maskSecrets(String(quote)) !== String(quote))
        refuse('It holds a secret, or the mask of one. Name the variable that holds the value.');
      return { name, value: item };
    });
  }

  /** What `check` makes of each item for which it does not call {@link refuse}. */
  passing<T, R>(items: readonly Named<T>[], check: (value: T, name: string) => R): R[] {
    return items.flatMap(({ name, value }) => {
      try {
        return [check(value, name)];
      } catch (error) {
        if (!(error instanceof ForgeError)) throw error;
        this.refuse(name, error instanceof MalformedFile ? `Wrong shape: ${describeCause(error)}.` : error.message);
        return [];
      }
    });
  }

  private refuse(item: string, reason: string): void {
    this.refused.push({ item, reason: maskSecrets(reason) });
  }
}

/** The shape of a field that holds one line of a model's words. */
export function line(least: number, most: number): z.ZodString {
  return z.string().min(least).max(most).overwrite(visibleText);
}

/** Ends the check of one item. */
export function refuse(reason: string): never {
  throw new ForgeError('refused', reason);
}

export function refuseUnknown(id: string): never {
  return refuse(`The dossier has no item ${excerptOf(id)}.`);
}

/** Models write null for a field that they were told they may leave out. */
function withoutNulls(value: unknown): unknown {
  const fields = Reply.safeParse(value).data;
  return fields ? Object.fromEntries(Object.entries(fields).filter(([, each]) => each !== null)) : value;
}
