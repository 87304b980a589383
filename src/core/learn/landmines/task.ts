// Some mistakes end with a change to the repository or to an agent's settings, which a rule would only work around.
import { agentName, inlineCode } from '../../base';
import { isRisky } from '../../calls';
import { scriptIn, type Checkout } from '../checkout';
import type { Lesson } from '../lesson';
import { commonest, conversationsIn, kindOf, typicalOf } from './failure';
import type { Accepted } from './judge';
import { storyOf } from './story';

const CONFIG = /(?:rc|\.(?:json|jsonc|ya?ml|toml|ini|cfg|conf|config\.\w+))$/;
/** Fewer conversations do not pay for the work. */
const MIN_CONVERSATIONS = 3;

export function taskFor({ group, cure, scope, doubt }: Accepted, checkout: Checkout): Lesson['task'] {
  // A risky command should go on needing approval.
  if (conversationsIn(group) < MIN_CONVERSATIONS || group.some(({ failing }) => isRisky(failing))) return undefined;
  const [kind, { line, name = '', noun = '', subject }] = [kindOf(group).name, typicalOf(group)];
  const { who, said } = storyOf(group, cure, scope);
  const { kind: change, value = '', text = value } = cure?.change ?? {};

  if (change === 'escalate' || (noun === 'permission' && kind === 'blocked')) {
    const [agent = ''] = commonest(
      (cure?.cured.length ? cure.cured : group).map((each) => agentName(each.agent)),
      1,
    );
    const access = kind === 'network' ? ', with access to the network,' : '';
    return {
      kind: 'permission',
      text: `Allow ${who}${access} in ${agent}'s settings, if you would grant it each time anyway. Allow no more than that.`,
    };
  }
  if (scope !== 'repository') return undefined;
  if (kind === 'usage' && /^(?:script|target|task|recipe)$/.test(noun) && name) {
    // The script is there under another name.
    if (change === 'replace' || scriptIn(text)) return undefined;
    const where = storyOf(group).subject.includes('<package>') ? " to the workspace's packages" : '';
    const body = change === 'instead' ? ` What works today is ${inlineCode(text)}.` : '';
    return { kind: 'script', text: `Add a ${inlineCode(name)} ${noun}${where}, since agents keep calling it.${body}` };
  }
  if (kind === 'format' && change === 'step') {
    return {
      kind: 'hook',
      text: `Add a hook that runs ${inlineCode(text)} after an agent edits a file, so that ${who} no longer meets unformatted code.`,
    };
  }
  if (kind === 'stripped') {
    return {
      kind: 'hook',
      text: 'Change the hook that runs after each edit so that it leaves unused imports in place until the commit.',
    };
  }
  const config = line
    .match(/[\w./-]{5,}/g)
    ?.find((word) => CONFIG.test(word) && /small|large/.test(checkout.sizeOf(word) ?? ''));
  if (
    config &&
    /^(?:other|code)$/.test(kind) &&
    (!cure || change === 'expect' || (change === 'edit' && value === config))
  )
    return { kind: 'config', text: `Fix ${inlineCode(config)}, for which ${who} keeps reporting ${said}.` };
  return change === 'expect' && !doubt
    ? {
        kind: 'config',
        text: `Fix what ${inlineCode(subject)} reports on untouched code, ${said}, so that a clean run means something.`,
      }
    : undefined;
}
