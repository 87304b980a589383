import type { Report, ReportSection } from '../../../webview-ui/report/protocol';
import {
  capitalise,
  checkSkillsByArea,
  count,
  describeProblem,
  gapList,
  isOpenGap,
  loggedEvidence,
  type AssessedGap,
  type Context,
} from '../../core/app';
import { verdictOf } from './rows';

const AREAS = { files: 'Skill files', registry: 'Registry', tracking: 'Git tracking', gaps: 'Gaps' };
const RECORDERS: Record<string, string> = { forge: 'Forge, from transcripts', person: 'You', agent: 'An agent' };

/** One gap, or for any other subject all of them with the skills that were forged. */
export function gapReport(context: Context, subject: string): Report {
  const { gaps: all, forged, limit, unreadable } = gapList(context);
  const one = all.find(({ gap }) => gap.id === subject);
  if (one)
    return {
      title: `Gap: ${one.gap.name}`,
      intro: one.gap.description ?? '',
      sections: [gapSection(one, one.gap.id, 5)],
    };
  const open = all.filter(({ gap }) => isOpenGap(gap));
  const ready = open.filter(({ unmet }) => unmet.length === 0).length;

  const rows = forged.map(({ name, forged_date: date, gap_ref: gap, archived_date: archived }): [string, string] => [
    name,
    [date, gap && `from ${gap}`, archived && `archived ${archived}`].filter(Boolean).join(', '),
  ]);
  const problems = unreadable.map((problem): [string, string] => ['Skipped', describeProblem(problem)]);
  return {
    title: 'Skill Gaps',
    intro:
      `A gap is a procedure that keeps being done by hand. Open: ${open.length} of at most ${limit}. ` +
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

export async function skillCheckReport(context: Context): Promise<Report> {
  const problems = await checkSkillsByArea(context);
  const errors = problems.filter(({ level }) => level === 'error').length;
  return {
    title: 'Skill Check',
    intro:
      problems.length > 0
        ? `${count(errors, 'error')} and ${count(problems.length - errors, 'warning')}.`
        : 'All is in order.',
    sections: Object.entries(AREAS).map(([area, title]) => {
      const rows = problems
        .filter((problem) => problem.area === area)
        .map((problem): [string, string] => [capitalise(problem.level), describeProblem(problem)]);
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
