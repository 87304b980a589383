// Preloaded into a real Forge process. At its Nth change to the disk, the process is killed or the disk becomes full.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const [fault, nth] = process.env.FORGE_TEST_FAULT.split(' ');
const { writeSync } = fs;
let changes = 0;

for (const name of ['writeSync', 'writeFileSync', 'appendFileSync', 'renameSync', 'rmSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (args[0] === 1 || args[0] === 2) return original(...args);
    changes += 1;
    if (changes >= Number(nth)) {
      // Half of the text reaches the disk, as in a real interruption.
      if (name.startsWith('write') && changes === Number(nth)) {
        const file = typeof args[0] === 'number' ? args[0] : fs.openSync(args[0], 'w');
        writeSync(file, String(args[1]).slice(0, args[1].length / 2));
      }
      if (fault === 'kill') process.kill(process.pid, 'SIGKILL');
      else if (/^(write|append)/.test(name)) throw Object.assign(new Error(fault), { code: fault });
    }
    return original(...args);
  };
}
syncBuiltinESMExports();
if (fault === 'count') process.on('exit', () => writeSync(2, `changes ${changes}\n`));
