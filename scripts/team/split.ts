// node --import tsx scripts/team/split.ts [--list] REPO TRANSCRIPTS [REPO TRANSCRIPTS]...
// Deals a project's conversations out among five people, pools their findings, and compares with one scan of them all.
import { readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fetchFindings, isSure, readLessons, type Inspection, type Lesson } from '../../src/core/app';
import { makeTeam, type Person } from './people';

const PEOPLE = 5;
/** A pushed object holds prompt text when it has this many words in a row of one. */
const WORDS = 6;

const isListed = process.argv.includes('--list');
const places = process.argv.slice(2).flatMap((word) => (word === '--list' ? [] : resolve(word)));

function sureLandmines(person: Person): Lesson[] {
  return readLessons(person.open()).filter(
    (lesson) =>
      lesson.kind === 'landmine' && lesson.source === 'transcript' && lesson.status === 'active' && isSure(lesson),
  );
}

function twinOf(lesson: Lesson, others: Lesson[]): Lesson | undefined {
  return others.find(({ trigger }) => trigger?.causes.includes(lesson.trigger?.causes[0] ?? ''));
}

function runsOf(text: string): string[] {
  const words = text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
  return words.slice(WORDS - 1).map((_, start) => words.slice(start, start + WORDS).join(' '));
}

/** Every string in every object that the person's ref leads to, read with git alone. */
function pushedTexts(person: Person): string[] {
  const ids = person.git(['rev-list', '--objects', '--no-object-names', '--glob=refs/forge']);
  return [...person.git(['cat-file', '--batch'], ids).matchAll(/"(?:[^"\\\n]|\\.)*"/g)].map(([text]) =>
    text.slice(1, -1).replace(/\\(.)/g, '$1'),
  );
}

async function measure(repo: string, transcripts: string): Promise<void> {
  const team = makeTeam(repo);
  const files = readdirSync(transcripts, { recursive: true })
    .map(String)
    .filter((name) => name.endsWith('.jsonl'))
    .sort();
  const deal = (person: Person, isTheirs: (index: number) => boolean): Person => {
    files.forEach(
      (name, index) =>
        isTheirs(index) && symlinkSync(join(transcripts, name), join(person.transcripts, name.replaceAll('/', '-'))),
    );
    person.scan();
    return person;
  };
  const wanted = sureLandmines(deal(team.join('all'), () => true));
  const people = Array.from({ length: PEOPLE }, (_, seat) =>
    deal(team.join(`p${seat}`), (index) => index % PEOPLE === seat),
  );
  const found = (person: Person): Lesson[] => wanted.filter((lesson) => twinOf(lesson, sureLandmines(person)));
  const alone = people.map((person) => found(person).length);
  const leaks: string[] = [];
  for (const person of people) {
    await person.share();
    const inspected = person.cli('inspect', person.transcripts).trim().split('\n');
    const typed = new Set(
      inspected.flatMap((line) => (JSON.parse(line) as Inspection).prompts.flatMap(({ text }) => runsOf(text))),
    );
    leaks.push(
      ...pushedTexts(person).filter(
        (text) => runsOf(text).some((run) => typed.has(run)) || /[\\/](?:home|Users)[\\/]/.test(text),
      ),
    );
  }
  for (const person of people) await fetchFindings({ project: person.open(), work: {} });
  const pooled = people.map(sureLandmines);
  const row = {
    wanted: wanted.length,
    alone,
    pooled: people.map((person) => found(person).length),
    sameCure: pooled.map((own) => wanted.filter((lesson) => twinOf(lesson, own)?.fix === lesson.fix).length),
    others: pooled.map((own) => own.filter((lesson) => !twinOf(lesson, wanted)).length),
    leaks: leaks.length,
  };
  console.log(transcripts, JSON.stringify(row));
  if (!isListed) return;
  const seat = row.pooled.indexOf(Math.min(...row.pooled));
  const first = pooled[seat] ?? [];
  for (const text of leaks) console.log(`  leak   ${text}`);
  for (const lesson of wanted) {
    const twin = twinOf(lesson, first);
    const near = twin ?? twinOf(lesson, readLessons((people[seat] as Person).open()));
    if (twin?.rule !== lesson.rule)
      console.log(
        `  ${twin ? 'worded' : 'lost  '} ${lesson.rule}\n      -> ${near?.doubt ?? near?.statusReason ?? near?.rule}`,
      );
  }
  for (const lesson of first)
    if (!twinOf(lesson, wanted)) console.log(`  other  ${lesson.rule} (${lesson.occurrences})`);
}

async function main(): Promise<void> {
  for (let index = 0; index < places.length; index += 2) await measure(places[index] ?? '', places[index + 1] ?? '');
}
void main();
