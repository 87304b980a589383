import { count, inlineCode, inlineText } from '../../base';
import { SMALL_SAMPLE, type Tally } from '../../verify';
import type { Report, ReportedLesson, ReportedRule } from './report';

/** The rows of one table, so that the whole stays a page. */
const MOST_ROWS = { changed: 10, unchanged: 5 };

const METHOD = `A rate counts the conversations that made the mistake, of those that ran something in which it could be made. Rates are observations: tasks and models change too. "Small sample" is under ${SMALL_SAMPLE} such conversations on a side, and "could be luck" a difference that chance gives more than one time in twenty. Days are in UTC. What people typed to agents is left out; ${inlineCode('forge-reflect lessons')} lists the lessons with their ids.`;

export function renderReport(report: Report): string {
  const { project, since, conversations, unclear, candidates } = report;
  const unlisted = [
    unclear.length > 0 &&
      `${count(unclear.length, 'lesson')} did not come up, with too few chances to call that fixed.`,
    candidates > 0 && `${count(candidates, 'candidate')} came up, whose cause or cure is not sure.`,
  ].filter(Boolean);
  const blocks = [
    `# Agents' mistakes in ${inlineText(project)} since ${since}`,
    `**${report.new.length} new, ${headline(report.worse, 'worse')}, ${headline(report.fixed, 'fixed')}.** ${describeBasis(report)}`,
    ...section('New', report.new),
    ...section('Worse', report.worse),
    ...section('Fixed', report.fixed),
    ...(report.better.length > 0 ? section('Rarer, but not gone', report.better, MOST_ROWS.unchanged) : []),
    ...(report.same.length > 0 ? section('Still happening', report.same, MOST_ROWS.unchanged) : []),
    ...(unlisted.length > 0 && conversations.after > 0 ? [`Not listed: ${unlisted.join(' ')}`] : []),
    '## Rules approved',
    ...approvals(report),
    '---',
    METHOD,
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** Many people read no further, so the doubt stands here too. */
function headline(lessons: ReportedLesson[], word: string): string {
  const doubtful = lessons.filter(({ change, couldBeLuck }) => couldBeLuck && change !== 'resolved').length;
  return `${lessons.length} ${word}${doubtful > 0 ? ` (${doubtful} could be luck)` : ''}`;
}

function describeBasis({ until, conversations: { after, before, comparedFrom } }: Report): string {
  if (until === null) return 'Forge knows no conversation or commit here. Run `forge-reflect scan` first.';
  if (after === 0)
    return `No conversation has started since, so there are no rates. The newest activity is of ${until}.`;
  const basis = `This covers ${count(after, 'conversation')} up to ${until}`;
  if (before === 0) return `${basis}. Forge knows none from before, so all that happened in them counts as new.`;
  const caution = Math.min(after, before) < SMALL_SAMPLE ? ' That is too few to show a trend.' : '';
  return `${basis}, compared with the ${before} before, from ${comparedFrom} on.${caution}`;
}

function section(title: string, lessons: ReportedLesson[], most = MOST_ROWS.changed): string[] {
  if (lessons.length === 0) return [`## ${title}`, 'None.'];
  const rows = lessons
    .slice(0, most)
    .map((lesson) => [nameOf(lesson), rateOf(lesson.before), rateOf(lesson.after), remarksOn(lesson)]);
  const table = [['Mistake', 'Before', 'Since', 'Remarks'], ['---', '---', '---', '---'], ...rows];
  return [
    `## ${title}`,
    // In a table, a bar ends its cell even inside a code span.
    table.map((cells) => `| ${cells.map((cell) => cell.replace(/(?<!\\)\|/g, '\\|')).join(' | ')} |`).join('\n'),
    ...(lessons.length > most ? [`…and ${lessons.length - most} more.`] : []),
  ];
}

function nameOf({ id, kind, title }: ReportedLesson): string {
  if (title !== null) return inlineText(title);
  return `${kind === 'correction' ? 'A correction that people had to make' : 'A recorded lesson'} (${inlineCode(id)})`;
}

/** A percentage of a handful would look surer than it is. */
function rateOf(tally: Tally | undefined): string {
  if (!tally || tally.chances === 0) return '–';
  const { chances, mistakes } = tally;
  const share = chances < SMALL_SAMPLE ? '' : ` (${Math.round((mistakes / chances) * 100)}%)`;
  return `${mistakes} of ${chances}${share}`;
}

function remarksOn({ change, source, status, scope, lastSeen, smallSample, couldBeLuck }: ReportedLesson): string {
  const isComparison = /^(?:worse|stopped|better)$/.test(change);
  return [
    status === 'resolved' && 'marked resolved',
    status === 'challenged' && (source === 'git' ? 'may no longer hold' : 'has worked since'),
    source === 'git' && `in git, ${change === 'worse' ? 'again ' : ''}on ${lastSeen}`,
    source === 'manual' && `noted on ${lastSeen}`,
    scope !== 'repository' && `${scope} only`,
    change !== 'new' && change !== 'resolved' && smallSample && 'small sample',
    isComparison && couldBeLuck && 'could be luck',
  ]
    .filter(Boolean)
    .join(', ');
}

function approvals({ rules, otherChanges }: Report): string[] {
  const others = otherChanges.map((each) => count(each.count, each.kind.toLowerCase())).join(', ');
  return [rules.map(ruleItem).join('\n') || 'None.', ...(others ? [`Other approved changes: ${others}.`] : [])];
}

function ruleItem({ id, approvedOn, path, action, text, score }: ReportedRule): string {
  const words = text === null ? `a rule whose words are left out (${inlineCode(id)})` : inlineText(text);
  const caution = score?.smallSample && score.after.chances > 0 ? ' That is a small sample.' : '';
  const kept = score ? `\n  - ${score.summary}${caution}` : '';
  return `- ${approvedOn}, ${action} in ${inlineCode(path)}: ${words}${kept}`;
}
