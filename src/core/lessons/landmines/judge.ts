import { tally } from '../../text/collections';
import { day } from '../../text/format';
import { mayBeInSource, type CauseKind } from './cause';
import { conversationsIn, type Occurrence } from './failure';
import { curedBy, findEditFix, findFix, findLooseFix, type Fix } from './fixes';

/** A lesson, with its fix if one was seen, or else the reason why the failures are not one. */
type Verdict = { fix: Fix | undefined; confidence: number } | { noise: string };

const RED_GREEN = 'Ordinary development: the errors vary, and editing the source cleared them.';
const LEFTOVER = /unused|(?:never|not) (?:used|read)/i;
const TRANSIENT = 'Passing trouble: the same call worked when it was tried again.';
const TOO_FEW = 'Seen in too few conversations, with no fix in common, to tell it from chance.';

/** Whether a line of guidance would prevent a group's failures. `met` is how many conversations met each kind of cause. */
export function judge(group: readonly Occurrence[], met: ReadonlyMap<CauseKind, number>): Verdict {
  const kind = kindOf(group);
  const conversations = conversationsIn(group);
  const fix = findFix(group);
  const lesson = (confidence: number): Verdict => ({ fix, confidence: fix ? confidence : confidence * 0.6 });
  const varied = new Set(group.map((each) => each.key)).size * 2 > conversations + 1;
  const edited = curedBy(group, 'edit');
  const inSource = edited * 3 >= conversations;
  const share = conversations / (met.get(kind) ?? conversations);
  const transient = curedBy(group, 'retry') * 2 >= conversations;

  switch (kind) {
    case 'cancelled':
      return { noise: 'These calls never ran: they were cancelled along with another.' };
    case 'probe':
      return { noise: 'A search or check that found nothing, which is an answer and not a mistake.' };
    case 'guard':
      return {
        noise: "The tool's own precondition. Its message says what to do, and it is the same in every project.",
      };
    case 'edit':
      if (fix && fix.worked >= 3 && fix.worked * 3 >= conversations) return lesson(0.8);
      return { noise: 'The edits missed for different reasons, with no cure in common.' };
    case 'rule':
      if (fix?.change.kind === 'step') return lesson(1);
      if (group.every((each) => LEFTOVER.test(each.line)))
        return { noise: 'Leftovers of unfinished edits, which no habit prevents.' };
      if (!varied && (conversations >= 5 || (conversations >= 3 && (share >= 0.5 || curedBy(group, 'reword') >= 3))))
        return { fix: findLooseFix(group, 'edit') ?? findLooseFix(group, 'reword'), confidence: 0.8 };
      return { noise: 'The linter doing its job: no one rule accounts for much of what it finds.' };
    case 'blocked':
      if (fix || conversations >= 4 || group.some((each) => each.noun !== 'permission')) return lesson(1);
      return { noise: 'A permission was not granted, which says nothing about the call being wrong.' };
    case 'shell':
      if (fix?.change.kind === 'quote' || group.some((each) => each.key !== 'shell:unmatched')) {
        return fix
          ? lesson(1)
          : {
              fix: /^(?:syntax|exclamation)$/.test(group[0]?.noun ?? '') ? findLooseFix(group, 'reword') : undefined,
              confidence: 0.7,
            };
      }
      return { noise: 'A glob that matched nothing, like a search with no hit.' };
    case 'size':
      if (group.some((each) => each.paths.length > 0 || !each.name)) return lesson(1);
      return { noise: 'Large files outside the project, such as saved output.' };
    case 'format':
      return fix ? lesson(1) : { fix: findLooseFix(group, 'retry'), confidence: 0.7 };
    case 'program':
    case 'stray':
    case 'directory':
    case 'variable':
      return lesson(1);
    case 'folder':
      if (varied || conversations < 3 || share < 0.5)
        return { noise: 'Folders taken for files, with no pattern to them.' };
      return lesson(0.7);
    case 'usage':
      if (!fix && group.every((each) => each.key.endsWith(':schema')))
        return { fix: findLooseFix(group, 'reword') ?? findLooseFix(group, 'drop'), confidence: 0.6 };
      return lesson(varied && !fix ? 0.6 : 1);
    case 'path':
      if (fix && (conversations >= 3 || !varied)) return lesson(0.9);
      if (varied) return { noise: 'Guesses at different paths, with no pattern to them.' };
      if (inSource) return { noise: 'The file did not exist yet, and was then written.' };
      if (group.every((each) => /^(?:ls|test|stat|find|rm|du)$/.test(each.shape.program))) {
        return { noise: 'A check whether a path exists, which is a question and not a mistake.' };
      }
      return conversations >= 3 ? lesson(0.9) : { noise: TOO_FEW };
    case 'code':
    case 'other':
      return judgeUnexplained(group, fix, varied);
    default:
      if (fix) return lesson(1);
      if (transient) return { noise: TRANSIENT };
      // An edit made in between does not bring back a network or a permission.
      if (inSource && mayBeInSource(kind)) return { noise: RED_GREEN };
      return conversations >= (kind === 'denied' ? 2 : 3) ? lesson(1) : { noise: TOO_FEW };
  }
}

/** The commonest kind of cause in a group. Lint findings that the formatter also repairs are part of formatting. */
export function kindOf(group: readonly Pick<Occurrence, 'kind'>[]): CauseKind {
  const commonest = tally(group.map((each) => each.kind))[0]?.[0] ?? 'other';
  return commonest === 'rule' && group.some((each) => each.kind === 'format') ? 'format' : commonest;
}

/** With no sign of a wrong call or a wrong environment, an error is a lesson only if editing the code is not the cure. */
function judgeUnexplained(group: readonly Occurrence[], fix: Fix | undefined, varied: boolean): Verdict {
  const conversations = conversationsIn(group);
  const certain = conversationsIn(group.filter((each) => each.outcome !== 'doubtful'));
  const edited = curedBy(group, 'edit');
  const inCode = kindOf(group) === 'code';
  if (group.every((each) => /^(?:read|edit|write|search)$/.test(each.subject))) {
    return { noise: "A slip in calling the agent's own tool, which has nothing to do with this project." };
  }
  if (fix && fix.worked >= edited && fix.worked * 3 >= conversations && ((!varied && !inCode) || fix.worked >= 3)) {
    return { fix, confidence: inCode ? 0.7 : 0.9 };
  }
  if (certain * 2 < conversations)
    return { noise: 'It reads like an error, but nothing shows that the command failed.' };
  if (varied || group.some((each) => each.noun === 'run')) return { noise: RED_GREEN };
  const editFix = inCode ? undefined : findEditFix(group);
  if (editFix) return { fix: editFix, confidence: 0.7 };
  // The same words in conversation after conversation are the code's fault only if edits cured most of them.
  const recovered = conversationsIn(group.filter((each) => each.recovery));
  const mostlyEdited = edited * 2 > conversations || (edited >= 2 && edited * 4 > recovered * 3);
  if (inCode ? edited * 3 >= conversations : mostlyEdited)
    return { noise: 'Ordinary development: editing the source cleared it.' };
  const days = new Set(group.map((each) => day(each.at))).size;
  // One bug can be met by several conversations in an afternoon.
  if (conversations < 3 || certain < (inCode ? 3 : 2) || (inCode && days < 2)) return { noise: TOO_FEW };
  if (curedBy(group, 'retry') * 2 >= conversations) {
    return inCode ? { fix: findLooseFix(group, 'retry'), confidence: 0.6 } : { noise: TRANSIENT };
  }
  if (conversations < 5 && group.every((each) => /^git (?:rev-parse|show|log|diff|branch|config)/.test(each.subject))) {
    return { noise: 'A question to git whose answer was no.' };
  }
  const reworded = !inCode && curedBy(group, 'reword') * 2 >= conversations;
  return { fix: reworded ? findLooseFix(group, 'reword') : undefined, confidence: inCode ? 0.35 : 0.45 };
}
