// Another user of a store: `count STORE` adds 40 to a number under the lock, and `hold STORE` keeps the lock.
import { setTimeout as sleep } from 'node:timers/promises';
import { Store } from '../../src/core/store/store';

const [role, root] = process.argv.slice(2);
const store = new Store(root);

async function count() {
  for (let turn = 0; turn < 40; turn += 1) {
    // Hooks and other windows read without the lock, so the file is often open when it is replaced.
    store.readText('count');
    await store.withLock(() => store.writeText('count', `${Number(store.readText('count') ?? 0) + 1}`));
  }
}

function hold() {
  return store.withLock(() => {
    console.log('held');
    return sleep(60_000);
  });
}

void { count, hold }[role]();
