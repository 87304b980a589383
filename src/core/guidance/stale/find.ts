import { groupBy } from '../../base';
import { linesOf } from '../files/text';
import { codeIn } from '../instructions/passages';
import type { Survey, Surveyed } from '../instructions/survey';
import { isAmongPatterns, isSaidAbsent, isSample } from './claims';
import type { Stale } from './losses';
import { mentionsIn, possibleMentionsIn, type Mention } from './mentions';
import { isMissing, stalePaths } from './paths';
import { staleTasks, undefinedAmong } from './tasks';

/** The stale mentions of each file that has some, in the order of its lines. */
export async function findStaleMentions(survey: Survey): Promise<[Surveyed, Stale[]][]> {
  const possible = survey.files.flatMap((file) =>
    possibleMentionsIn(file.text).map((mention) => ({ ...mention, file })),
  );
  const stale: Stale[] = [];
  for (const [kind, all] of groupBy(possible, (mention) => mention.kind)) {
    if (kind === 'path')
      stale.push(
        ...(await stalePaths(
          survey,
          all.filter((each) => isMissing(survey, each)),
        )),
      );
    else stale.push(...(await staleTasks(survey, kind, undefinedAmong(survey, kind, all))));
  }
  const inOrder = confirmed(stale).sort((left, right) => left.line - right.line);
  return [...groupBy(inOrder, (mention) => mention.file)];
}

/** Only a file that may be stale is parsed, to tell its code from its prose. */
function confirmed(possible: Stale[]): Stale[] {
  const keyOf = ({ kind, name, line }: Mention): string => `${kind} ${name} ${line}`;
  return [...groupBy(possible, ({ file }) => file)].flatMap(([file, mentions]) => {
    const real = new Set(mentionsIn(file.text).map(keyOf));
    return mentions.filter(
      (mention) =>
        real.delete(keyOf(mention)) &&
        !isSample(file, mention) &&
        !isAmongPatterns(file, mention) &&
        !isSaidAbsent(file, mention) &&
        !namesBoth(mention),
    );
  });
}

/** A line that gives the old name beside the new one tells them apart. */
function namesBoth({ file, line, successor }: Stale): boolean {
  return successor !== undefined && codeIn(linesOf(file.text)[line] ?? '').includes(successor);
}
