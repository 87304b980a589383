// node --import tsx scripts/fit-corrections.ts LABELS.json TRANSCRIPTS [LABELS.json TRANSCRIPTS]... [--write]
// Fits the weights of the correction detector, and reports how they do on each project when it is left out of the fit.
// A label file has `corrections` and `otherPrompts`, the timestamps of prompts in the folder that follows it.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { CUES } from '../src/core/learn/corrections/cues';
import { signsIn } from '../src/core/learn/corrections/detect';
import { turnsOf } from '../src/core/learn/corrections/turns';
import { inspectTranscripts } from '../src/core/observe/transcripts/inspect';
import { sum, unique } from '../src/core/base/collections';

interface Example {
  project: string;
  signs: string[];
  corrects: boolean;
}
type Weights = Record<string, number>;

const WEIGHTS_FILE = 'src/core/lessons/corrections/weights.json';
const ROUNDS = 3000;
const STEP = 2;
/** How hard a weight is pulled to zero. Single cues are rare, and are held close to the weight of their force. */
const PULL = { cue: 10, other: 0.5 };
/** The chance from which a prompt counts. The best F1 is had at about half of its own value. */
const LIKELY = 0.3;
/** What the labels have too few examples to teach: blunt words and refusals correct, and an answer does not. */
const EXPECTED: Weights = { blunt: 3, rejected: 2.5, interrupted: 1, answer: -2 };

async function examplesOf(labelFile: string, folder: string): Promise<Example[]> {
  const { corrections, otherPrompts } = JSON.parse(readFileSync(labelFile, 'utf8'));
  const unseen = new Set([...corrections, ...otherPrompts]);
  const examples: Example[] = [];
  for await (const found of inspectTranscripts([folder])) {
    for (const turn of 'conversation' in found && found.conversation ? turnsOf(found.conversation) : []) {
      const corrects = corrections.includes(turn.prompt.at);
      if (unseen.delete(turn.prompt.at))
        examples.push({ project: basename(labelFile), signs: signsIn(turn), corrects });
    }
  }
  return examples;
}

function total(weights: Weights, signs: string[]): number {
  return sum(signs.map((sign) => weights[sign] ?? 0));
}

/** Logistic regression by gradient descent, scaled so that the weights of a likely correction add up to 1. */
function fit(examples: Example[]): Weights {
  const names = unique(examples.flatMap(({ signs }) => signs)).sort();
  const weights = { ...EXPECTED };
  let bias = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const slopes: Weights = {};
    let slope = 0;
    for (const { signs, corrects } of examples) {
      const error = 1 / (1 + Math.exp(-bias - total(weights, signs))) - Number(corrects);
      slope += error;
      for (const sign of signs) slopes[sign] = (slopes[sign] ?? 0) + error;
    }
    bias -= (STEP * slope) / examples.length;
    for (const name of names) {
      const weight = weights[name] ?? 0;
      const isCue = CUES.some((cue) => cue.name === name);
      const pull = name in EXPECTED || isCue ? PULL.cue : PULL.other;
      weights[name] = weight - (STEP * (slopes[name] + pull * (weight - (EXPECTED[name] ?? 0)))) / examples.length;
      if (isCue) weights[name] = Math.max(0, weights[name]);
    }
  }
  const needed = Math.log(LIKELY / (1 - LIKELY)) - bias;
  return Object.fromEntries(Object.entries(weights).map(([name, each]) => [name, Number((each / needed).toFixed(2))]));
}

function report(name: string, verdicts: (Example & { said: boolean })[]): void {
  const [said, labelled, both] = [
    verdicts.filter((each) => each.said),
    verdicts.filter((each) => each.corrects),
    verdicts.filter((each) => each.said && each.corrects),
  ].map(({ length }) => length);
  const [precision, recall, f1] = [both / said, both / labelled, (2 * both) / (said + labelled)].map((share) =>
    share.toFixed(2),
  );
  console.log(`${name}: ${labelled} of ${verdicts.length}, precision ${precision}, recall ${recall}, F1 ${f1}`);
}

async function main(args: string[]): Promise<void> {
  const paths = args.filter((arg) => arg !== '--write');
  const examples: Example[] = [];
  for (let index = 0; index < paths.length; index += 2)
    examples.push(...(await examplesOf(paths[index], paths[index + 1])));
  const verdicts = unique(examples.map(({ project }) => project)).flatMap((project) => {
    const weights = fit(examples.filter((each) => each.project !== project));
    const own = examples
      .filter((each) => each.project === project)
      .map((each) => ({ ...each, said: total(weights, each.signs) >= 1 }));
    report(project, own);
    return own;
  });
  report('All', verdicts);
  if (args.includes('--write')) writeFileSync(WEIGHTS_FILE, `${JSON.stringify(fit(examples), null, 2)}\n`);
}

void main(process.argv.slice(2));
