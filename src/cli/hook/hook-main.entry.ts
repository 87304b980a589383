// The hook itself, which hook.entry.ts starts. It loads no schema library and no other command.
import { runHook } from './run';

const argumentsAfter = process.argv.slice(3);
const option = (name: string): string | undefined =>
  argumentsAfter.find((_, index) => argumentsAfter[index - 1] === name) ??
  argumentsAfter.find((argument) => argument.startsWith(`${name}=`))?.slice(name.length + 1);

if (argumentsAfter.includes('--help') || argumentsAfter.includes('-h')) {
  console.log(`Usage: forge-reflect hook [--agent <name>] [--entry <name>] [--repo <dir>] [--store <dir>]

Reads an agent's hook JSON on stdin and prints its reply. Always exits 0; "status" shows what went wrong.`);
} else {
  runHook({ repo: option('--repo'), store: option('--store'), agent: option('--agent'), entry: option('--entry') });
}
