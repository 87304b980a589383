// Which heading of a file covers a rule's subject.
import { lastLine, outlineOf, sharedCount, terms } from '../../base';
import { parseCommand, purposeOf, subjectOf, type Purpose } from '../../calls';
import { codeIn } from '../../guidance';
import type { Lesson } from '../../learn';
import { blocksUnder, listOfRules, punctuatedLike } from './style';

/** What people call the section for each kind of command. */
const HEADINGS: Partial<Record<Purpose | 'git' | 'shell', RegExp>> = {
  test: /\btest(?:s|ing)?\b/i,
  lint: /\blint|\bcode (?:style|quality)\b/i,
  vet: /\blint|\bcode quality\b/i,
  format: /\bformatt|\blint|\bcode style\b/i,
  'type-check': /\btype[- ]?check|\blint/i,
  build: /\bbuild(?:s|ing)?\b/i,
  commit: /\bcommit(?:s|ting)?\b|\bgit\b/i,
  push: /\bpush|\bgit\b/i,
  'open a pull request': /\bpull requests?\b|\bPRs?\b/i,
  migrate: /\bmigrat|\bdatabase\b/i,
  'create a migration': /\bmigrat|\bdatabase\b/i,
  'generate code': /\bcodegen\b|\bgenerat/i,
  'install dependencies': /\bset ?up\b|\binstall|\bgetting started\b|\benvironment\b/i,
  'update dependencies': /\bdependenc/i,
  'start services': /\bset ?up\b|\bservices\b/i,
  deploy: /\bdeploy/i,
  release: /\breleas|\bpublish/i,
  git: /\bgit(?:hub)?\b|\bpull requests?\b/i,
  shell: /\bshell\b|\bbash\b|\bterminal\b/i,
};
/** Where a file gathers its warnings, whatever they are about. */
const PITFALLS = /\b(?:gotchas?|pitfalls|common mistakes|known issues|footguns|lessons learn\w+|learnings)\b/i;
/** Where it lists its commands, which covers a rule about one of those. */
const COMMANDS = /^\W*(?:\w+ )?(?:commands|development|scripts)$/i;
/** Words of a heading that name no subject. */
const FILLER = terms(
  'run running command guideline rule convention note workflow practice best standard development code project general quality checks policy write writing important common key',
);

/**
 * The heading under which a rule belongs, with the rule in that section's style. A heading must say no more than the
 * rule's subject: "Testing" covers a rule about `go test`, and "Testing the parser" does not. `lastRead` is a zero-based line.
 */
export function sectionFor(
  file: string,
  text: string,
  lesson: Lesson | undefined,
  lastRead = Infinity,
): { under?: string; text: string } {
  const outline = outlineOf(file);
  const commands = codeIn(text)
    .flatMap((code) => parseCommand(code).slice(0, 1))
    .filter(({ args }) => args.length > 0);
  const subjects = commands.map(subjectOf);
  const [cause = ''] = lesson?.trigger?.causes ?? [];
  const topics = [
    ...(/^(?:shell|directory|windows):/.test(cause) ? (['shell'] as const) : []),
    ...(/^(?:lint|format):/.test(cause) ? [cause.startsWith('lint') ? ('lint' as const) : ('format' as const)] : []),
    ...subjects.flatMap((subject) => purposeOf(subject) ?? (/^(?:git|gh) /.test(subject) ? ('git' as const) : [])),
  ];
  const pattern = topics[0] && HEADINGS[topics[0]];
  const own = terms(text);

  const ranked = outline.freeHeadings.flatMap(({ title, depth, index }) => {
    const blocks = blocksUnder(outline, index);
    const last = blocks.at(-1);
    const isUnique = outline.headings.filter((other) => other.title === title).length === 1;
    if (!last || !isUnique || (depth === 1 && index === 0) || lastLine(last) >= lastRead) return [];
    // Its last words introduce what comes next.
    if (last.type === 'paragraph' && /:\W*$/.test(outline.sourceOf(last))) return [];
    const named = new Set([...terms(title)].filter((term) => !FILLER.has(term)));
    const parts = title.split(/,|&|\/|\band\b/i);
    const isOwn = (part: string): boolean =>
      [...terms(part.replace(pattern ?? '', ' ').replace(/\bing\b/, ''))].every(
        (term) => FILLER.has(term) || own.has(term),
      );
    const isTopical = parts.some((part) => pattern?.test(part) && isOwn(part));
    const isNamed = named.size > 0 && sharedCount(named, own) === named.size && (!pattern || named.size > 1);
    const list = listOfRules(outline, blocks);
    const body = blocks.map((block) => outline.sourceOf(block)).join('\n');
    const isListed = subjects.some((subject) => body.includes(subject));
    const fit =
      isTopical || isNamed
        ? 4 + named.size / 10
        : PITFALLS.test(title)
          ? 1.5
          : COMMANDS.test(title) && isListed
            ? 0.5
            : 0;
    const score = fit + Number(isListed) + Number(list !== undefined) / 2;
    return fit > 0 ? { title, list, score } : [];
  });
  const [best] = ranked.sort((left, right) => right.score - left.score);
  return best ? { under: best.title, text: punctuatedLike(text, outline, best.list) } : { text };
}
