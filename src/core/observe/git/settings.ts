import type { Environment } from '../../base';

/** What git needs from the user's environment. The rest could redirect it to another repository or a pager. */
const BASICS = /^(?:PATH|PATHEXT|HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|XDG_CONFIG_HOME|SYSTEMROOT|TMPDIR|TEMP|TMP)$/i;
/** Where the user's configuration is, and who they are under sudo. Both decide whether git trusts a repository. */
const CONFIGURATION =
  /^(?:GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|PARAMETERS|COUNT|KEY_\d+|VALUE_\d+)|GIT_ATTR_NOSYSTEM|SUDO_UID)$/i;

/** In a partial clone a read would fetch what is missing. Older git ignores the first; the second stops it too. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** No configuration may make a read run programs, rewrite the index or change the output. These outrank all of it. */
const FIXED_CONFIG = [
  'core.fsmonitor=false',
  'core.quotePath=false',
  'core.abbrev=auto',
  'color.ui=false',
  'color.diff=false',
  'color.status=false',
  'i18n.logOutputEncoding=UTF-8',
  'log.abbrevCommit=false',
  'log.decorate=false',
  'log.diffMerges=separate',
  'log.follow=false',
  'log.mailmap=false',
  'log.showRoot=true',
  'log.showSignature=false',
  'diff.algorithm=myers',
  'diff.autoRefreshIndex=false',
  'diff.context=3',
  'diff.interHunkContext=0',
  'diff.indentHeuristic=true',
  'diff.ignoreSubmodules=untracked',
  'diff.submodule=short',
  'diff.mnemonicPrefix=false',
  'diff.noprefix=false',
  'diff.srcPrefix=a/',
  'diff.dstPrefix=b/',
  'diff.orderFile=/dev/null',
  'diff.relative=false',
  'diff.renames=true',
  'diff.renameLimit=1000',
  'diff.statGraphWidth=0',
  'diff.statNameWidth=0',
  'diff.suppressBlankEmpty=false',
];

/** Diff programs and text converters have names that the user chooses, so only an option turns them all off. */
const NO_PROGRAMS = ['--no-ext-diff', '--no-textconv'];

export function gitEnvironment(env: Environment): Environment {
  const inherited = Object.entries(env).filter(([name]) => BASICS.test(name) || CONFIGURATION.test(name));
  return { ...Object.fromEntries(inherited), ...OFFLINE, LC_ALL: 'C' };
}

/** The names of the settings that the environment itself holds. */
export function settingsIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, key]) => (key && /^GIT_CONFIG_KEY_/i.test(name) ? key : []));
}

/** The user's own attributes can call any file binary. They stay in force for commands that look at the working tree. */
export function fixedConfig([command = '']: string[]): string[] {
  return [
    ...FIXED_CONFIG,
    ...(['log', 'show', 'diff-tree'].includes(command) ? ['core.attributesFile=/dev/null'] : []),
  ];
}

export function withFixedOptions([command = '', ...rest]: string[]): string[] {
  return [command, ...(['log', 'show', 'diff'].includes(command) ? NO_PROGRAMS : []), ...rest];
}
