// node --import tsx scripts/team/scale.ts REPO TRANSCRIPTS [PEOPLE]
// What a large team costs one of its people. Each colleague has that person's findings, under ids of their own.
import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { previewFindings } from '../../src/core/app';
import { shortHash } from '../../src/core/base';
import { FORMAT_NAME, localRefs, pushFindings, teamRemote } from '../../src/core/team';
import { makeTeam, type Person } from './people';

const [CONVERSATIONS, ROUNDS] = [200, 3];
const [repo = '', transcripts = ''] = process.argv.slice(2, 4).map((path) => resolve(path));
const people = Number(process.argv[4] ?? 50);

function seconds(work: () => unknown): number {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
}

async function median(round: () => number | Promise<number>): Promise<string> {
  const times: number[] = [];
  while (times.length < ROUNDS) times.push(await round());
  return `${times.sort((left, right) => left - right)[ROUNDS >> 1]?.toFixed(2)} s`;
}

async function main(): Promise<void> {
  const team = makeTeam(repo);
  const [me, others] = [team.join('me'), team.join('others')];
  const files = readdirSync(transcripts)
    .filter((name) => name.endsWith('.jsonl'))
    .sort();
  const converse = (person: Person): void => {
    const name = files.shift();
    if (!name) throw new Error(`${transcripts} has too few transcripts.`);
    symlinkSync(join(transcripts, name), join(person.transcripts, name));
  };
  const afterConversation = (): number => seconds(() => (converse(me), me.scan()));
  for (let index = 0; index < CONVERSATIONS; index += 1) converse(me);
  me.scan();
  console.log('A new conversation and a scan, with no findings fetched:', await median(afterConversation));
  console.log('Showing what would be shared:', await median(() => seconds(() => me.cli('findings', 'show'))));

  const own = (await previewFindings({ project: me.open(), work: {} })).files;
  const push = async (seat: number, amount: number): Promise<void> => {
    const member = `${shortHash(`person ${seat}`)}-000000`;
    const texts = own.filter(({ name }) => name !== FORMAT_NAME).map(({ text }) => text);
    const copies = Array.from({ length: amount }, (_, index): [string, string] => {
      const salt = shortHash(member, String(index));
      const text = texts[(seat + index) % texts.length] ?? '';
      return [`${salt}.json`, text.replace(/(?<="call":")\w+/g, (call) => shortHash(salt, call) + call.slice(12))];
    });
    const all = new Map([...copies, [FORMAT_NAME, own[0]?.text ?? '']]);
    const base = (await localRefs(others.open())).get(member);
    await pushFindings(
      others.open(),
      await teamRemote(others.open()),
      { member, files: all, base, keepsHistory: true },
      {},
    );
  };
  for (let seat = 1; seat < people; seat += 1) await push(seat, CONVERSATIONS);
  await me.share();

  // Packed one by one, since copies would otherwise compress against each other.
  const git = (args: string[], input = ''): Buffer =>
    execFileSync('git', ['--git-dir', team.remote, ...args], { input, maxBuffer: Infinity, stdio: 'pipe' });
  const packed = (revisions: string): number =>
    git(['pack-objects', '--revs', '--thin', '--stdout'], `${revisions}\n`).length;
  const refs = git(['for-each-ref', '--format=%(refname)', 'refs/forge']).toString().trim().split('\n');
  const bytes = refs.reduce((total, ref) => total + packed(ref), 0);
  console.log(
    `${refs.length} refs: ${(bytes / 1e6).toFixed(1)} MB packed, ${Math.round(bytes / refs.length / 1000)} KB each`,
  );

  const fetch = (): string => me.cli('findings', 'fetch');
  console.log('The first fetch:', seconds(() => console.log(fetch().trim())).toFixed(2), 's');
  console.log('A fetch with nothing new:', await median(() => seconds(fetch)));
  let amount = CONVERSATIONS;
  const update = async (): Promise<number> => (await push(1, (amount += 1)), seconds(fetch));
  console.log("A fetch, with its scan, after one person's new conversation:", await median(update));
  const ref = `refs/forge/findings/${shortHash('person 1')}-000000`;
  console.log(`That update is ${(packed(`${ref}\n^${ref}~`) / 1000).toFixed(1)} KB`);
  console.log('A new conversation and a scan:', await median(afterConversation));
  console.log('Listing the lessons:', await median(() => seconds(() => me.cli('lessons'))));
}
void main();
