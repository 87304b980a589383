import { clip, count, groupBy, inlineCode, inlineText, oneLine, plainText, shortHash, tally, unique } from '../../base';
import { weakensSafety } from '../../calls';
import { callsIdle, findSkill, type ConversationUse, type ReportedFriction, type Skill } from '../../guidance';
import { isAdvisable, type Lesson, type Sighting } from '../../learn';
import { citedFrom } from '../facts';
import { draftSkillUpdate, type SkillUpdate } from '../skills/drafts';
import { attempt, isDraftedElsewhere, type ScanSource } from './source';

/** A level-up stands on at least this many conversations or events. */
const MIN_EVIDENCE = 2;
const MAX_SIGNS = 3;

/** What friction says that the project's skills and personas should also say. */
export const FRICTION: ScanSource = {
  draft(inputs) {
    const { tree, lessons, uses, reported, skills, personas, proposals } = inputs;
    const targets = [...skills, ...personas].filter((skill) => skill.scope === 'project');
    const spans = new Map(uses.map((use) => [use.conversationId, use.spans]));
    return [
      ...lessons.flatMap((lesson) => fromLesson(lesson, spans, targets)),
      ...fromEvents(reported.frictions, targets),
    ]
      .flatMap((update) => attempt(tree, update.skill, () => draftSkillUpdate(inputs, update)))
      .filter((draft) => !isDraftedElsewhere(draft, proposals));
  },
};

/** A lesson belongs in a skill when most of its conversations met it there. Otherwise every task needs it. */
function fromLesson(lesson: Lesson, spans: Map<string, ConversationUse['spans']>, targets: Skill[]): SkillUpdate[] {
  const teachable = lesson.kind === 'correction' || (lesson.kind === 'landmine' && lesson.fix !== null);
  if (!teachable || !isAdvisable(lesson) || lesson.scope !== 'repository' || lesson.riskyFix) return [];
  const inUse = ({ conversationId, at }: Sighting): Skill | undefined =>
    (spans.get(conversationId) ?? [])
      .filter((span) => span.outcome !== 'missing' && span.at <= at && at <= span.until)
      .map((span) => findSkill(targets, span.name))
      .findLast((skill) => skill !== undefined);
  const [best] = [...groupBy(lesson.sightings, inUse)]
    .flatMap(([skill, sightings]) =>
      skill ? { skill, sightings, conversations: unique(sightings.map((each) => each.conversationId)).length } : [],
    )
    .sort((left, right) => right.conversations - left.conversations);
  if (!best || best.conversations < MIN_EVIDENCE || best.conversations * 2 <= lesson.occurrences) return [];
  const { skill, sightings, conversations } = best;
  const addition = `- ${inlineText(lesson.rule)}`;
  if (skill.text.includes(inlineText(lesson.rule)) || weakensSafety(lesson.rule)) return [];
  const seen = `${count(conversations, 'conversation')} that used ${skill.name}`;
  return [
    {
      skill: skill.path,
      addition,
      capability: 'Known Pitfalls',
      origin: `${clip(lesson.title, 100)}, in ${count(conversations, 'conversation')}`,
      source: 'friction',
      topic: `friction:${skill.name}:${lesson.id}`,
      title: `Teach ${skill.name}: ${plainText(lesson.title)}`,
      rationale: `The same trouble came up in ${seen}, and the skill does not mention it.`,
      evidence: lesson.evidence,
      frictions: citedFrom(sightings),
      lessonId: lesson.id,
      score: lesson.score,
    },
  ];
}

/** Events that call a skill unused, stale or redundant count towards deleting it instead. */
function fromEvents(events: readonly ReportedFriction[], targets: Skill[]): SkillUpdate[] {
  const aimed = events.flatMap((event) => {
    if (callsIdle(event) || !event.isOpen) return [];
    const names = [event.skill, event.persona, `${event.persona}-skills`];
    const [skill] = names.flatMap((name) => (name && findSkill(targets, name)) || []);
    return skill ? { event, skill, missing: event.subkind === 'skill_missing' } : [];
  });
  return [...groupBy(aimed, ({ skill, missing }) => `${missing} ${skill.path}`).values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const { skill, missing } = first;
    const fresh = group
      .map(({ event }) => event)
      .filter((event) => signOf(event) && !skill.text.includes(signOf(event)));
    if (fresh.length < MIN_EVIDENCE) return [];
    const signs = tally(fresh.map(signOf)).slice(0, MAX_SIGNS);
    const workflows = unique(fresh.map(({ workflow }) => workflow)).join(', ');
    return {
      // Guidance that was lacking altogether is not held to the limit on growth.
      effect: missing ? 'add' : 'change',
      skill: skill.path,
      addition: signs.map(([sign]) => `- Rule this out first, since it has stopped earlier tasks: ${sign}`).join('\n'),
      capability: 'Known Pitfalls',
      origin: `${count(fresh.length, 'friction event')} in ${workflows}`,
      source: 'friction',
      topic: `friction:${skill.name}:${shortHash(String(missing), fresh[0]?.id ?? '')}`,
      title: `Teach ${skill.name} what went wrong in ${clip(oneLine(workflows), 60)}`,
      rationale: `${count(fresh.length, 'friction event')} say that ${skill.name} ${missing ? 'lacked guidance' : 'failed'}.`,
      evidence: fresh.slice(-5).map((event) => ({
        ref: event.ref,
        timestamp: event.timestamp,
        excerpt: plainText(signOf(event)),
        label: 'Friction',
      })),
      frictions: fresh.map(({ id, taskId }) => ({ id, episodeId: taskId })),
    };
  });
}

function signOf({ excerpt }: ReportedFriction): string {
  return excerpt && inlineCode(excerpt);
}
