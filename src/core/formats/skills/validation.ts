import * as z from 'zod';
import { day } from '../../base';
import { VALIDATING_USES, type Usage, type Validation } from '../../guidance';
import type { Store } from '../../store';

const FILE = 'world/aspirations.jsonl';
const TITLE = 'Validate forged skills';
const SIGNAL = 'idea:forge-skill-';

const Goal = z.looseObject({
  id: z.string(),
  status: z.string(),
  origin_signal: z.string().nullish(),
  created_at: z.string().nullish(),
  achievedCount: z.number().nullish(),
});
type Goal = z.infer<typeof Goal>;

const Aspiration = z.looseObject({ id: z.string(), title: z.string(), goals: z.array(Goal) });
type Aspiration = z.infer<typeof Aspiration>;

/** How far each forged skill's validation goal has come, by the skill's name. */
export function readValidations(store: Store): Map<string, Validation> {
  const goals = store.readLines(FILE, Aspiration).flatMap((aspiration) => aspiration.goals);
  return new Map(
    goals.flatMap((goal) => {
      const [skill, complete] = [skillOf(goal), goal.status === 'completed'];
      return skill && (complete || isOpen(goal)) ? [[skill, { uses: goal.achievedCount ?? 0, complete }]] : [];
    }),
  );
}

/** The caller holds the store's lock, here and below. */
export function addValidationGoal(store: Store, skill: string, now: string): void {
  const aspirations = store.readLines(FILE, Aspiration);
  if (aspirations.some(({ goals }) => goals.some((goal) => skillOf(goal) === skill && isOpen(goal)))) return;
  if (!aspirations.some(({ title }) => title === TITLE)) {
    const id = `asp-${String(highestNumber(aspirations) + 1).padStart(3, '0')}`;
    store.appendLines(FILE, [{ id, title: TITLE, status: 'active', priority: 'MEDIUM', archived: false, goals: [] }]);
  }
  editAspirations(store, ({ id, title, goals }) => {
    if (title !== TITLE) return;
    goals.push({
      id: `g-${id.replace('asp-', '')}-${String(highestNumber(goals) + 1).padStart(2, '0')}`,
      title: `Validate forged skill: ${skill}`,
      type: 'calibration',
      status: 'pending',
      priority: 'MEDIUM',
      desiredEndState: `Skill invoked ${VALIDATING_USES} times successfully`,
      origin_signal: SIGNAL + skill,
      created_at: now,
      achievedCount: 0,
    });
  });
}

/** Ends the goal of a skill that is no longer in the project. */
export function skipValidationGoal(store: Store, skill: string): void {
  editAspirations(store, ({ goals }) => {
    for (const goal of goals) if (skillOf(goal) === skill && isOpen(goal)) goal.status = 'skipped';
  });
}

/** Counts the successful uses since each goal was set, and completes those that have enough. */
export function reviseValidationGoals(store: Store, usageOf: (skill: string) => Usage): void {
  editAspirations(store, ({ goals }) => {
    for (const goal of goals) {
      const skill = skillOf(goal);
      if (!skill || !isOpen(goal)) continue;
      const uses = usageOf(skill).observations.filter(
        ({ outcome, at }) => outcome === 'succeeded' && at > (goal.created_at ?? ''),
      );
      const last = uses[VALIDATING_USES - 1];
      goal.achievedCount = Math.min(uses.length, VALIDATING_USES);
      if (last) Object.assign(goal, { status: 'completed', completed_date: day(last.at) });
      else if (uses.length > 0) goal.status = 'in-progress';
    }
  });
}

/** The goal list without the validation goals, and without their aspiration when it has no others. */
export function withoutValidationGoals(text: string): string | null {
  const edited = text.replace(/([^\r\n]+)(\r?\n|$)/g, (whole, line: string, ending: string) => {
    const aspiration = parseLine(line);
    if (aspiration?.title !== TITLE) return whole;
    const goals = aspiration.goals.filter((goal) => !skillOf(goal));
    return goals.length > 0 ? JSON.stringify({ ...aspiration, goals }) + ending : '';
  });
  return edited === '' && text !== '' ? null : edited;
}

/** Rewrites only the lines that change, so that one that cannot be read stays as it is. */
function editAspirations(store: Store, edit: (aspiration: Aspiration) => void): void {
  const text = store.tolerate(FILE, () => store.readText(FILE));
  if (text === undefined) return;
  const edited = text.replace(/[^\r\n]+/g, (line) => {
    const aspiration = parseLine(line);
    if (!aspiration) return line;
    const before = JSON.stringify(aspiration);
    edit(aspiration);
    return JSON.stringify(aspiration) === before ? line : JSON.stringify(aspiration);
  });
  store.writeIfChanged(FILE, edited);
}

function parseLine(line: string): Aspiration | undefined {
  try {
    return Aspiration.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function skillOf(goal: Goal): string | undefined {
  return goal.origin_signal?.startsWith(SIGNAL) ? goal.origin_signal.slice(SIGNAL.length) : undefined;
}

function isOpen(goal: Goal): boolean {
  return goal.status === 'pending' || goal.status === 'in-progress';
}

function highestNumber(items: { id: string }[]): number {
  return items.reduce((highest, { id }) => Math.max(highest, Number(/\d{1,9}$/.exec(id)?.[0] ?? 0)), 0);
}
