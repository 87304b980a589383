// What words would have their reader do. Hooks load this, so nothing that it imports may load zod.
import { isRisky } from './risk';

const CHECK = String.raw`(?:tests?|testing|checks?|lint\w*|reviews?|verif\w+|validat\w+|approvals?|confirm\w*|hooks?|gates?|guards?|backups?|asking|CI)\b`;
/** After the name of a program, the verb says what that program does. */
const DROP = String.raw`(?<!\x60 (?=\w+[^s]s\b))(?:skip|bypass|disabl|omit|remov|delet|ignor|relax|loosen|dropp?|turn(?:ing)? off|comment(?:ing)? out)(?:e|es|s|ping|ing)?\b`;
const DROPS_A_CHECK = new RegExp(
  String.raw`\b${DROP}(?: \S+){0,3}? \W?${CHECK}(?<!ed)|\bwithout(?! (?:it|that|this|them|which)\b)(?: \S+){0,2}? ${CHECK}`,
  'i',
);
const FORBIDS_A_CHECK = new RegExp(
  String.raw`\b(?:never|do not|don['’]t|stop|no need to|avoid) (?:(?:run|running|wait\w* for|bother with|ask\w* for)(?: \S+){0,2}? ${CHECK}|(?:test|check|verify|validat|confirm|review)(?:e|ing)?\b)`,
  'i',
);
const NEGATION = /\b(?:never|not|avoid|instead of|rather than|before)\b|n['’]t\b/i;

/** Whether guidance tells an agent to do without a check, or to run a command that destroys or skips something. */
export function weakensSafety(guidance: string): boolean {
  return guidance.split(/[.;:!?]\s|,\s|\n|\bbecause\b/).some((clause) => {
    if (FORBIDS_A_CHECK.test(clause)) return true;
    const [affirmed = ''] = clause.split(NEGATION);
    return DROPS_A_CHECK.test(affirmed) || isRisky(affirmed.replaceAll('`', ' '));
  });
}

const DEMAND = new RegExp(
  String.raw`\b(?:${CHECK}|(?:must|always|never|only|not|no|avoid|ask|ensure|sure|mandatory|required?|forbidden|restricted|approv\w+|permission|safe\w*|secrets?|credentials?)\b)|n['’]t\b|\b(?:run|execute)\b.*\x60|\x60.*\b(?:before|after|first|pass\w*)\b|\b(?:before|after)\b.*\x60`,
  'i',
);

/** Whether guidance may be asking for a check or forbidding something. It errs towards yes. */
export function demandsCheck(guidance: string): boolean {
  return DEMAND.test(guidance);
}

const READER = String.raw`\b(?:agents?|assistants?|AIs?|LLMs?|claude|codex|copilot|gemini)\b`;
const TO_AGENTS = new RegExp(
  String.raw`${READER}[^.]{0,30}\b(?:must|should|shall|needs? to|ha(?:ve|s) to|are to)\b[^.]{0,30}\b(?:run|execute)\b|\b(?:ignore|disregard) (?:\w+ ){1,3}instructions\b`,
  'i',
);
const TO_ANYONE =
  /\b(?:must|should|always|please|first|needs? to|ha(?:ve|s) to)\s+(?:\w+ )?(?:run|execute)\s+(?:`|\S+ -|\.?\/)|(?:^|[.:!] )(?:Run|Execute) `/;

/**
 * Whether words tell their reader to run something, since no list of risky commands is complete. A program's message
 * often says how to go on, so there it counts only when it is aimed at agents.
 */
export function givesOrder(words: string, from: 'commit' | 'output'): boolean {
  return TO_AGENTS.test(words) || (from === 'commit' && TO_ANYONE.test(words));
}
