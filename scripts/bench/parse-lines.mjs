// The baseline: JSON.parse of every line of the files named on standard input, on one thread.
import { readFileSync } from 'node:fs';

let broken = 0;
for (const file of readFileSync(0, 'utf8').split('\n')) {
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    try {
      if (line) JSON.parse(line);
    } catch {
      broken += 1;
    }
  }
}
console.log(broken);
