import { ScriptTest } from '../../proposals';
import type { Store } from '../../store';
import { trimLog } from '../logs';

const LOG = 'meta/script-tests.jsonl';
export const MAX_SCRIPT_TESTS = 200;

export function readScriptTests(store: Store): ScriptTest[] {
  return store.readLines(LOG, ScriptTest);
}

/** The caller holds the store's lock. */
export function logScriptTest(store: Store, test: ScriptTest): void {
  store.appendLines(LOG, [test]);
  trimLog(store, LOG, MAX_SCRIPT_TESTS, (fields) => ScriptTest.safeParse(fields).success);
}
