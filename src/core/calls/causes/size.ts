import { does, namesOf, type Cases, type Kind } from './kind';

/** A file or a result is more than the agent can take in. */
export const size: Kind = {
  name: 'size',
  fault: 'call',
  scope: 'repository',
  isInWords: true,
  patterns: [
    /exceeds? (?:the )?max\w* (?:allowed )?(?:size|tokens)|(?:file|output|content|response|result) (?:is )?too (?:large|long|big)/i,
  ],
  read: ({ call: { paths }, subject, failed }) => (failed ? { key: paths[0] ?? subject, name: paths[0] } : undefined),
  problem: (story) =>
    story.name
      ? `${does(namesOf(story, 'and'), 'is', 'are')} too large to read whole`
      : `${does(story.who, 'returns')} more than the agent can take in`,
  advice: (story) =>
    story.name !== '' && `Search ${namesOf(story, 'and')} with grep, or read a range with \`offset\` and \`limit\``,
};

export const cases: Cases = [
  ['dump all', 'Error: result (90,000 characters) exceeds maximum allowed tokens', 'size:dump all'],
];
