import type { Cases, Kind } from './kind';

const GUARD =
  /not been read|read it (?:first|again)|modified since|been (?:\w+ )?modified|\b\d+ (?:matches|occurrences)|no changes to make|shorter than|InputValidationError|temporarily unavailable/i;
const CHECK_STATUS = /\t(?:pending|fail|pass|skipping)\t|##\[error\]|^(?:X|\*|✓) .* (?:in \d|\(ID \d)/;
const TEAMWORK =
  /^CONFLICT \(|\((?:fetch first|non-fast-forward|stale info)\)|would be overwritten by|have unstaged changes|^(?:nothing|no changes) (?:added )?to commit|divergent branches|has no upstream branch/;

/** For each way of failing without a mistake: what it is, and why it is no lesson. */
export const HARMLESS: Record<string, [title: string, reason: string]> = {
  cancelled: ['Calls were cancelled', 'These calls never ran: they were cancelled along with another.'],
  probe: ['Searches and checks found nothing', 'A search that found nothing is an answer and not a mistake.'],
  guard: ['A tool refused its input', "The tool's own precondition, which is the same in every project."],
  status: ['Checks were red or pending', 'The agent asked how the checks stood, and this was the answer.'],
  teamwork: ['Git met other changes', 'Conflicts and stale branches come with teamwork, and git says what to do.'],
};

/** The call failed, and nobody made a mistake. */
export const harmless: Kind = {
  name: 'harmless',
  fault: 'none',
  scope: 'repository',
  patterns: [],
  sees({ status, action }, lines, failed) {
    if (status === 'cancelled') return { noun: 'cancelled' };
    if (action !== 'shell') return failed && GUARD.test(lines[0] ?? '') && { noun: 'guard' };
    const index = failed ? lines.findIndex((line) => CHECK_STATUS.test(line) || TEAMWORK.test(line)) : -1;
    return index >= 0 && { index, noun: TEAMWORK.test(lines[index] ?? '') ? 'teamwork' : 'status' };
  },
  read: ({ noun = '' }) => ({ key: noun }),
  problem: ({ noun }) => HARMLESS[noun]?.[0] ?? '',
};

export const cases: Cases = [
  ['gh pr checks 12', 'build\tpending\t0\thttps://example.com/runs/1', 'harmless:status'],
  ['git push', '! [rejected] main -> main (fetch first)\nerror: failed to push some refs', 'harmless:teamwork'],
  ['grep -rn total src', '', 'harmless:probe'],
];
