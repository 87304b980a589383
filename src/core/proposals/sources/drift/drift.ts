import { day, groupBy, inlineCode } from '../../../base';
import {
  describeStale,
  joinLike,
  linesOf,
  mentionsIn,
  renamedIn,
  spotAt,
  type Guidance,
  type Mention,
  type Stale,
} from '../../../guidance';
import type { Evidence } from '../../../learn';
import { editsBetween } from '../../merge';
import type { FileChange, ProposalDraft } from '../../proposal';
import { unlessRedrafted, type ScanSource } from '../source';
import { withoutRemoved } from './cuts';

/** A repair, a question or both for each file that names what the project does not have. */
export const DRIFT: ScanSource = {
  async draft({ faults, now }) {
    return (await faults).stale.flatMap(([file, stale]) => draftsFor(now, file, stale));
  },
  whyGone: unlessRedrafted('drift', 'The file was repaired or has changed.'),
};

/** The repair of what can be repaired safely, and a question about the mentions that it leaves. */
function draftsFor(now: string, file: Guidance, stale: Stale[]): ProposalDraft[] {
  const { path, text } = file;
  const byLine = groupBy(stale, (mention) => mention.line);
  const lines = linesOf(text).map((line, index) => byLine.get(index)?.reduce(renamedIn, line) ?? line);
  const isRemoved = ({ kind, name }: Mention): boolean =>
    stale.some((each) => each.kind === kind && each.name === name && !each.successor);
  const after = withoutRemoved(joinLike(lines, text), isRemoved);
  const edits = editsBetween(linesOf(text), linesOf(after));
  const remaining = new Set(mentionsIn(after).map(({ name }) => name));
  const left = stale.filter(({ name, line }) => {
    const edit = edits.find(({ start, end }) => start <= line && line < end);
    return remaining.has(name) && (edit?.added.some((each) => each.includes(name)) ?? true);
  });
  const repaired = stale.filter((mention) => !left.includes(mention));
  return [
    ...(after !== text && repaired.length > 0 ? [draftRepair(now, file, repaired, { path, before: text, after })] : []),
    ...(left.length > 0 ? [draftQuestion(now, file, left)] : []),
  ];
}

function draftRepair(now: string, file: Guidance, stale: Stale[], change: FileChange): ProposalDraft {
  const distinct = firstOfEachName(stale);
  const [first, ...others] = distinct.map(({ name }) => inlineCode(name));
  return {
    category: 'drift',
    source: 'drift',
    author: 'forge',
    topic: `drift:${file.path}:${distinct.map(({ name }) => name).sort()}`,
    title: `${inlineCode(file.path)} still names ${first}${others.length > 0 ? ` and ${others.length} more` : ''}`,
    rationale: distinct.map(describeStale).join(' '),
    changes: [change],
    evidence: distinct.map((mention) => commitOf(mention) ?? lineOf(now, mention)),
    frictions: [],
    confidence: distinct.every(({ successor }) => successor) ? 'high' : 'medium',
    score: distinct.length + 2,
  };
}

/** Says what is stale and where, and changes nothing. It takes more of the person's time, so it ranks below a repair. */
function draftQuestion(now: string, file: Guidance, stale: Stale[]): ProposalDraft {
  const { path, text } = file;
  const draft = draftRepair(now, file, stale, { path, before: text, after: text });
  const places = [...groupBy(stale, (mention) => mention.line).values()].flatMap((same) => same.slice(0, 1));
  const numbers = places.map(({ line }) => line + 1).sort((left, right) => left - right);
  const where = numbers.length > 1 ? `Lines ${numbers.join(', ')} need` : `Line ${numbers.join()} needs`;
  return {
    ...draft,
    topic: draft.topic.replace('drift:', 'drift:ask:'),
    rationale: `${draft.rationale} ${where} rewording, since more than the name would be lost by cutting it.`,
    evidence: [
      ...places.map((mention) => lineOf(now, mention)),
      ...firstOfEachName(stale).flatMap((mention) => commitOf(mention) ?? []),
    ],
    confidence: undefined,
    score: 2,
  };
}

function firstOfEachName(stale: Stale[]): Stale[] {
  return [...groupBy(stale, (mention) => mention.name).values()].flatMap((same) => same.slice(0, 1));
}

function commitOf({ commit, successor, name }: Stale): Evidence | undefined {
  return commit && { ...commit, label: `${successor ? 'Renamed' : 'Removed'} ${name}` };
}

function lineOf(now: string, { file, line, name }: Stale): Evidence {
  const spot = spotAt(file, line);
  return { ref: `file:${spot.file}:${spot.line}`, timestamp: day(now), excerpt: spot.text, label: `Names ${name}` };
}
