// An agent waits for a hook at every call, and compiling its code adds an eighth to the time. So this starts
// the hook from V8's code cache, which Node does by itself only from version 22 on, and then only when asked.
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as V8 from 'node:v8';
import { Script } from 'node:vm';
import { forgeHome, programPath, replaceFile } from '../../core/app';

const program = programPath('hook-main');
const load = createRequire(program);
const cacheFile = join(forgeHome(process.env), 'cache', `hook-${process.versions.v8}.bin`);

/** Without the cache a hook is only slower, and an agent must never see one fail. */
function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

attempt(() => {
  // V8 only checks that the source has the same length, so the cache starts with what identifies the file.
  const { ino, mtimeMs } = statSync(program);
  const key = Buffer.from(`${program} ${ino} ${mtimeMs}\n`);
  const cached = attempt(() => readFileSync(cacheFile));
  const cachedData = cached?.subarray(0, key.length).equals(key) ? cached.subarray(key.length) : undefined;
  const source = `(function (require, __dirname) {${readFileSync(program, 'utf8')}\n})`;
  const script = new Script(source, { filename: program, cachedData });
  (script.runInThisContext() as (require: NodeJS.Require, folder: string) => void)(load, dirname(program));
  if (!cachedData || script.cachedDataRejected) saveCache(key, source);
});

/** Compiles every function, not only those that this call happened to run. */
function saveCache(key: Buffer, source: string): void {
  const { setFlagsFromString } = load('node:v8') as typeof V8;
  setFlagsFromString('--no-lazy');
  // Under another name, or V8 would hand back the script that it has just compiled.
  const script = new Script(source, { filename: `${program} (cached)` });
  setFlagsFromString('--lazy');
  mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
  replaceFile(cacheFile, Buffer.concat([key, script.createCachedData()]), { flush: true });
}
