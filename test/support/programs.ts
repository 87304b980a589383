import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch';

const DIST = join(ROOT, 'dist');

/** The built programs that hold a text, themselves or in the shared code that they load. */
export function programsHolding(text) {
  const holds = (name) => {
    const code = readFileSync(join(DIST, name), 'utf8');
    return (
      code.includes(text) || [...code.matchAll(/require\("\.\/(shared-[^"]+)"\)/g)].some(([, next]) => holds(next))
    );
  };
  return readdirSync(DIST).filter((name) => name.endsWith('.js') && !name.startsWith('shared-') && holds(name));
}
