import { isViewer, purposeOf, speakerOf } from '../../calls';
import type { Checkout } from '../checkout';
import type { Lesson } from '../lesson';
import { kindOf, typicalOf, type Change, type Occurrence } from './failure';

const OUTSIDE = /(?:^|[\s="'])(?:~|\/(?!dev\/null|tmp\/)|[A-Za-z]:[\\/]|(?:sudo|brew|apt|apt-get|nvm|rbenv|pyenv)\b)/;
const LOGIN = /\b(?:log ?in|logged|credentials?|authenticat\w+|scopes|keychain|simulator|device|sign(?:ing)?)\b/i;
const PROJECT_HOOK = /PROJECT_DIR|(?:^|[\s[])\.\w+\/\S+\.\w+/;

/** Whose problem it is. Only what would also happen in a colleague's checkout belongs to the repository. */
export function scopeOf(group: readonly Occurrence[], change: Change | undefined, checkout: Checkout): Lesson['scope'] {
  const { name = '', noun, line, shape, subject } = typicalOf(group);
  const kind = kindOf(group);
  const { kind: cure = '', value = '', text = value } = change ?? {};
  if (cure === 'escalate' || noun === 'harness' || noun === 'confined') return 'sandbox';
  if (OUTSIDE.test(text) || (OUTSIDE.test(name) && cure !== 'move') || LOGIN.test(line)) return 'machine';
  if (
    cure === 'avoid' ||
    /^(?:skill|agent)$/.test(subject) ||
    /\.(?:cmd|exe|bat)$/.test(value) ||
    (cure === 'retry' && kind.fault !== 'source')
  )
    return 'machine';
  // Git keeps a file's mode, and a hook or a wrapper of the project is the same in every checkout.
  if (noun === 'program' || (kind.name === 'blocked' && PROJECT_HOOK.test(line))) return 'repository';
  if (kind.name === 'program' && (/^(?:wrap|environment|directory|step)$/.test(cure) || /^\.|^\w+\//.test(value)))
    return 'repository';
  if (cure === 'unwrap' && !checkout.names(value)) return 'machine';
  if (kind.name === 'path' || kind.isCommonplace) return kind.scope;
  // The system's own tools differ between machines, and a tool that the project nowhere names is one person's.
  const tool = shape.program;
  const isUnknown = shape.marks.includes('bare') && !purposeOf(subject) && !/^(?:git|gh|python3?|node)$/.test(tool);
  const isPersonal = isViewer(speakerOf(line) ?? tool) || (isUnknown && checkout.names(tool) === false);
  return isPersonal && kind.fault !== 'source' ? 'machine' : kind.scope;
}
