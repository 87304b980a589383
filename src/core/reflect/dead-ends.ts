import { clip, jaccard, sharedCount, terms, unique } from '../base';
import { isRisky } from '../calls';
import { moduleOf, type LandmineRecord, type Lesson, type Module } from '../learn';
import type { Diagnostic } from './account/account';
import { listFiles } from './account/intent';

/** With this few lines left in `landmines.md`, only dead ends of high severity go in. */
const PRESSURE_LINES = 10;
/** An entry is its title, its dead ends and its diagnostic path. */
const ENTRY_LINES = 3;
/** A dead end in the same file that shares this many words with a landmine is already recorded. */
const LEAST_SHARED_TERMS = 3;
/** A journal words a finding anew in each round, so this share of its words makes it the same. */
const SAME_FINDING = 0.5;
/** An approach this close to the one that worked was unfinished, and no dead end. */
const SAME_APPROACH = 0.7;

/** One attempt to fix what a quality gate found. */
export interface FixRound {
  approach: string;
  files: string[];
  verdicts: { finding: string; fatal: boolean; resolved: boolean; explanation: string }[];
}

/** Where a dead end was seen: in the episode's own work, or in a quality gate's fix journal. */
export type DeadEndSource = 'debugging' | 'qg';

/** The approaches that left a finding unresolved, or let it come back, where a different one later worked. */
export function deadEndsOf(rounds: readonly FixRound[], ref: string): Diagnostic[] {
  const attempts = rounds.flatMap((round) =>
    round.verdicts.map((verdict) => ({ ...verdict, round, stems: terms(verdict.finding) })),
  );
  return attempts.flatMap((last, index): Diagnostic[] => {
    const same = (other: typeof last): boolean =>
      other.round !== last.round && jaccard(other.stems, last.stems) >= SAME_FINDING;
    if (!last.resolved || attempts.slice(index + 1).some(same)) return [];
    const tried = attempts.slice(0, index).filter(same);
    const failed = tried.filter(
      ({ round, explanation }) =>
        round.approach !== '' &&
        !/\bpartial/i.test(explanation) &&
        jaccard(terms(round.approach), terms(last.round.approach)) < SAME_APPROACH,
    );
    if (failed.length === 0) return [];
    const bare = (sentence: string): string => clip(sentence.replace(/\.$/, ''), 160);
    return [
      {
        title: bare(last.finding),
        fix: bare(last.round.approach),
        deadEnds: failed.map(
          ({ round, resolved, explanation }) =>
            `${bare(round.approach)} — ruled out because ${(!resolved && bare(explanation)) || 'the finding came back'}`,
        ),
        path: [...tried, last].map(({ round }) => bare(round.approach)).join(', then '),
        paths: unique([...last.round.files, ...failed.flatMap(({ round }) => round.files)]),
        severity: [...tried, last].some(({ fatal }) => fatal) ? 'high' : 'medium',
        ref,
      },
    ];
  });
}

/** The landmine that already records a dead end. */
export function findRecorded(
  { title, deadEnds, paths, ref }: Diagnostic,
  source: DeadEndSource,
  lessons: readonly Lesson[],
  modules: readonly Module[],
): Lesson | undefined {
  const module = moduleOf(modules, paths[0] ?? '.');
  const tried = terms([title, ...deadEnds].join(' ').replaceAll('ruled out', ''));
  return lessons.find((lesson) => {
    if (lesson.source !== 'manual') return false;
    if (lesson.evidence.some((each) => each.ref === ref) && (source === 'debugging' || lesson.title === title))
      return true;
    const sameFile = lesson.paths.some((path) => paths.includes(path));
    const sameModule = (lesson.module ?? moduleOf(modules, lesson.paths[0] ?? '.')) === module;
    // The words of the shared path would match by themselves.
    const said = terms([lesson.title, ...(lesson.deadEnds ?? [])].join(' '));
    for (const stem of terms(`${paths.join(' ')} editing failed still same error`)) said.delete(stem);
    return sameFile && sameModule && sharedCount(tried, said) >= LEAST_SHARED_TERMS;
  });
}

/** Why a dead end is not filed when `landmines.md` has `room` lines left. */
export function whyNotFiled({ severity }: Diagnostic, room: number): 'full' | 'nearly full' | undefined {
  if (room < ENTRY_LINES) return 'full';
  return room <= PRESSURE_LINES && severity !== 'high' ? 'nearly full' : undefined;
}

export function landmineOf(
  diagnostic: Diagnostic,
  source: DeadEndSource,
  module: string,
  timestamp: string,
): LandmineRecord {
  const { title, failing, error, fix, deadEnds, paths, severity, ref } = diagnostic;
  // A fix that destroys something or skips a check is never passed on to an agent unreviewed.
  const safe = !isRisky(`${fix} ${diagnostic.path}`);
  const where = paths.length > 0 && !paths.some((path) => fix.includes(path)) ? ` (${listFiles(paths)})` : '';
  return {
    title,
    rule: safe ? `What worked: ${fix}${where}.` : `Do not repeat the dead ends${where}.`,
    failing,
    error,
    fix: safe ? fix : undefined,
    paths,
    deadEnds: deadEnds.map((each) => `${each} (source: ${source})`),
    diagnosticPath: safe ? diagnostic.path : undefined,
    module: module === '.' ? undefined : module,
    severity,
    recordedBy: 'reflection',
    evidence: [{ ref, timestamp, excerpt: error ?? title, label: 'Dead end' }],
  };
}
