import type { Report, ReportSection } from '../../../webview-ui/report/protocol';
import {
  GAPS,
  assessGaps,
  capitalise,
  checkSkills,
  count,
  describeProblem,
  isOpenGap,
  loggedEvidence,
  pathWithin,
  readForged,
  readLimits,
  type AssessedGap,
  type CheckProblem,
  type Project,
} from '../../core/app';
import { verdictOf } from './rows';

const RECORDERS: Record<string, string> = { forge: 'Forge, from transcripts', person: 'You', agent: 'An agent' };

/** One gap, or for any other subject all of them with the skills that were forged. */
export function describeGaps(project: Project, subject: string): Report {
  const all = assessGaps(project);
  const one = all.find(({ gap }) => gap.id === subject);
  if (one)
    return {
      title: `Gap: ${one.gap.name}`,
      intro: one.gap.description ?? '',
      sections: [gapSection(one, one.gap.id, 5)],
    };
  const open = all.filter(({ gap }) => isOpenGap(gap));
  const ready = open.filter(({ unmet }) => unmet.length === 0).length;
  const forged = readForged(project);
  const rows = forged.map(({ name, forged_date: date, gap_ref: gap, archived_date: archived }): [string, string] => [
    name,
    [date, gap && `from ${gap}`, archived && `archived ${archived}`].filter(Boolean).join(', '),
  ]);
  const problems = project.store.problems.map((problem): [string, string] => ['Skipped', describeProblem(problem)]);
  return {
    title: 'Skill Gaps',
    intro:
      `A gap is a procedure that keeps being done by hand. Open: ${open.length} of at most ${readLimits(project).max_gaps}. ` +
      `Ready to forge: ${ready}. Forge or dismiss one from the Skills view.`,
    sections: [
      ...(problems.length > 0 ? [{ title: 'Unreadable', rows: problems }] : []),
      ...[...open, ...all.filter((each) => !open.includes(each))].map((each) =>
        gapSection(each, `${each.gap.id}: ${each.gap.name}`, 0),
      ),
      ...(forged.length > 0 ? [{ title: 'Forged skills', rows }] : []),
    ],
  };
}

export async function describeCheck(project: Project): Promise<Report> {
  const problems = await checkSkills(project);
  const areaOf = ({ code, file }: CheckProblem): string => {
    if (/^(?:skill-ignored|skill-untracked|tracking-unknown)$/.test(code)) return 'Git tracking';
    if (file === project.store.path(GAPS.name)) return 'Gaps';
    return pathWithin(project.store.root, file) !== undefined || code === 'skill-unregistered'
      ? 'Registry'
      : 'Skill files';
  };
  const errors = problems.filter(({ level }) => level === 'error').length;
  return {
    title: 'Skill Check',
    intro:
      problems.length > 0
        ? `${count(errors, 'error')} and ${count(problems.length - errors, 'warning')}.`
        : 'All is in order.',
    sections: ['Skill files', 'Registry', 'Git tracking', 'Gaps'].map((title) => {
      const rows = problems
        .filter((problem) => areaOf(problem) === title)
        .map(({ level, file, line, message }): [string, string] => {
          const shown = pathWithin(project.root, file) || pathWithin(project.store.root, file) || file;
          return [capitalise(level), describeProblem({ file: shown, line, message })];
        });
      return rows.length > 0 ? { title, rows } : { title, text: 'No problems.' };
    }),
  };
}

function gapSection(assessed: AssessedGap, title: string, evidenceShown: number): ReportSection {
  const { gap, steps } = assessed;
  const rows: [string, string | null | undefined][] = [
    ['Status', gap.status === 'registered' ? 'open' : gap.status.replaceAll('-', ' ')],
    [
      'Can be forged',
      isOpenGap(gap) ? `${assessed.unmet.length > 0 ? 'No.' : 'Yes.'} ${verdictOf(assessed)}` : undefined,
    ],
    ['Skill', gap.forged_into],
    ['Reason', gap.dismissed_reason],
    ['Encounters', String(gap.times_encountered)],
    ['Value', gap.estimated_value],
    ['Recorded by', RECORDERS[gap.recorded_by ?? '']],
    ['Asked for as', gap.phrases.map((phrase) => `“${phrase}”`).join(', ')],
    ...steps.map(({ text }, index): [string, string] => [`Step ${index + 1}`, text]),
  ];
  return {
    title,
    rows: rows.filter((row): row is [string, string] => Boolean(row[1])),
    evidence: evidenceShown > 0 ? loggedEvidence(gap).reverse() : undefined,
    evidenceShown,
  };
}
