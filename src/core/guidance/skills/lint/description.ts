import { count, oneLine } from '../../../base';
import { plainVerb } from '../verbs';
import { linesOfKey, setKey, type SkillProblem, type Source } from './source';

/** The limit of the Agent Skills format, in characters. */
export const MAX_DESCRIPTION = 1024;
/** Agents shorten long descriptions when many skills compete, so the trigger has to come early. */
const FRONT = 400;

const TAG = /<\/?([A-Za-z][^<>]{0,200}?)\/?>/g;
const QUOTED = /"[^"]+"|“[^”]+”|`[^`]+`|(?<!\w)['‘].+?['’](?!\w)/g;
const PERSON = /\bI(?=['’ ])|\b(?:[Yy]ou(?:rs?)?|[Ww]e|[Oo]ur|[Mm]y)\b(?!-)/;
const TRIGGER =
  /\bwhen(?:ever)?\b|\btrigger|\bfires\b|\b(?:use|invoke|activate|run|call)d? (?:this |it |this skill )?(?:for|if|before|after|on|during|to|with)\b/i;
const ASSERTIVE = /\bmust\b|\balways\b|\btrigger|\b(?:use|fires|invoke|activate)\b/i;
const TENTATIVE = /\b(?:can|could|may|might) (?:be used|help|be useful)\b|^(?:this skill )?is for\b/i;

/** Gives tags as `{name}`, since an agent takes `<name>` in its system prompt for an unclosed element. */
export function withoutTags(text: string): string {
  const replaced = text.replace(TAG, '{$1}');
  return replaced === text ? text : withoutTags(replaced);
}

export function lintDescription(source: Source): SkillProblem[] {
  const { line } = linesOfKey(source, 'description');
  const { description, when_to_use: when, forged } = source.header;
  if (typeof description !== 'string' || description.trim() === '') {
    const message = 'There is no description, which is all that an agent knows of a skill before it loads it.';
    return [{ code: 'description-missing', level: 'error', message, line }];
  }
  const problems: SkillProblem[] = [];
  const add = (level: SkillProblem['level'], code: string, message: string, fix?: SkillProblem['fix']): void => {
    problems.push({ code: `description-${code}`, level, message, line, fix });
  };
  const text = oneLine(description);
  const own = text.replace(QUOTED, '""');
  const length = [...description.trim()].length;
  if (length > MAX_DESCRIPTION) {
    add('error', 'too-long', `The description has ${count(length, 'character')}; the limit is 1,024.`);
  }
  if (withoutTags(text) !== text) {
    const fix = { title: 'Use braces instead', ...setKey(source, 'description', withoutTags(text)) };
    add('error', 'tag', 'The description holds an XML tag, which corrupts the system prompt. Write {name}.', fix);
  }
  const person = PERSON.exec(own)?.[0];
  if (person) add('warning', 'person', `Write the description in the third person, without "${person}".`);
  if (!namesAction(own)) add('warning', 'no-action', 'Say what the skill does, with a verb and its object.');
  const tentative = TENTATIVE.exec(own)?.[0];
  if (tentative) add('warning', 'tentative', `"${tentative}" reads as optional, so the skill will seldom fire.`);
  if (/\b1[.)] .*\b2[.)] |\bstep 1\b|\bfirst\b.*\bthen\b.*\bfinally\b/i.test(own)) {
    add('hint', 'lists-steps', 'Steps belong in the body. An agent that finds them here may not read on.');
  }
  // Only people start such a skill, so it needs no trigger.
  if (source.header['disable-model-invocation'] === true) return problems;

  const trigger = own.search(TRIGGER);
  if (trigger < 0 && typeof when !== 'string') {
    const extended = `${text.replace(/\.?$/, '.')} Use whenever the user asks for ${source.folder.replaceAll('-', ' ')}.`;
    const fix = { title: 'Add a trigger', ...setKey(source, 'description', extended) };
    const message = 'Say when the skill applies, such as "Use whenever the user asks to…".';
    add('warning', 'no-trigger', message, extended.length <= MAX_DESCRIPTION ? fix : undefined);
  } else if (trigger > FRONT) {
    add('hint', 'late-trigger', 'Say when the skill applies nearer the start. Agents may shorten a description.');
  } else if (trigger >= 0 && !ASSERTIVE.test(own)) {
    add('hint', 'unassertive', 'Agents under-use skills. Prefer "Use whenever" or "Fires when".');
  }
  if (forged === true && own === text) add('hint', 'no-phrase', 'Quote the words with which people ask for this.');
  return problems;
}

function namesAction(description: string): boolean {
  if (/^(?:helps? with|does (?:stuff|things))\b/i.test(description) && description.split(' ').length < 8) return false;
  const words = description.match(/\p{L}+/gu) ?? [];
  // A verb in the third person, any known verb, or a language whose verbs Forge does not know.
  return (
    /^(?!This|Its)[A-Z][a-z]+s\b/.test(description) ||
    words.some((word) => plainVerb(word) !== undefined || /^[a-z]{3,}ing$/.test(word) || /[^\p{ASCII}]/u.test(word))
  );
}
