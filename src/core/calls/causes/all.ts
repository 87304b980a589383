import { remember } from '../../base';
import { LISTED } from '../output';
import { blocked } from './blocked';
import { busy } from './busy';
import { code } from './code';
import { coverage } from './coverage';
import { denied } from './denied';
import { dialect } from './dialect';
import { directory } from './directory';
import { edit } from './edit';
import { format } from './format';
import { harmless } from './harmless';
import type { Kind, Sign } from './kind';
import { lint } from './lint';
import { missingModule } from './module';
import { network } from './network';
import { nothing } from './nothing';
import { other } from './other';
import { path } from './path';
import { program } from './program';
import { protectedBranch } from './protected';
import { service } from './service';
import { shell } from './shell';
import { size } from './size';
import { stray } from './stray';
import { stripped } from './stripped';
import { timeout } from './timeout';
import { usage } from './usage';
import { variable } from './variable';
import { windows } from './windows';

/** When an output shows several kinds, the earlier explains the later. */
export const KINDS: readonly Kind[] = [
  ...[
    blocked,
    harmless,
    windows,
    shell,
    dialect,
    program,
    usage,
    size,
    directory,
    busy,
    protectedBranch,
    denied,
    network,
    service,
    variable,
  ],
  ...[stray, missingModule, timeout, nothing, path, edit, format, lint, coverage, stripped, other, code],
];

const BY_NAME = new Map(KINDS.map((kind) => [kind.name, kind]));

export function kindNamed(name: string | undefined): Kind {
  return BY_NAME.get(name ?? '') ?? other;
}

/** Every line that a kind can find holds one of these, so that most lines cost one search. */
export const TROUBLE =
  /err|fail|fatal|panic|exception|assert|warn|abort|not\b|n't|\bno(?:ne|thing)?\b|un(?:known|recog|expected|supported|able|matched|defined|bound|reach)|invalid|illegal|missing|denied|refus|reject|block|timed out|exceed|too (?:large|long|many|big)|requir|must|format|\bdiff in|style issue|read-?only|\bbad |running\?|ignored|exclude|already|protected branch|another process|hook id|fish|interpreter|file busy|pull request|a dir|file exists|overwrit|sh:|\(eval|conflict|modified by|ambiguous|replaced|removed|renamed|\): |please |caused by|help:|lint\b|coverage|at most|^sed: |\b0 (?:pass|test|ex|run|spec|item)|\bE[A-Z]{4,}|[✖✗×✕●]|:\d+:|\b[A-Z]{1,4}\d{3,4}\b/i;

/** The kinds that a line may show, in order. Runs print the same lines over and over. */
export const signsIn = remember((line): [Kind, Sign][] =>
  !TROUBLE.test(line) || LISTED.test(line)
    ? []
    : KINDS.flatMap((kind): [Kind, Sign][] => {
        for (const entry of kind.cue?.test(line) === false ? [] : kind.patterns) {
          const [expression, noun] = Array.isArray(entry) ? entry : [entry];
          const match = expression.exec(line);
          const name = match?.groups?.name?.replace(/(?<=[^.])[.:]$/, '');
          if (match) return [[kind, { name, noun: noun ?? match.groups?.noun?.toLowerCase() }]];
        }
        return [];
      }),
);
