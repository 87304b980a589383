import { stemmer } from 'stemmer';
import { terms, unique, words } from '../../base';
import { EMPTY_WORDS, NEGATION } from './languages';

const SEGMENTER = new Intl.Segmenter('zh', { granularity: 'word' });
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
/** The stemmer knows only English. These are the endings of Russian nouns and adjectives. */
const ENDING = /(?<=...)(?:[аяыи]ми|[ое]го|[ое]му|[аеёиоуыэюяь]+[вймх]?)$/u;
/** An address, a numbered name or a path's folders belong to one task. */
const PARTICULARS = /\w+:\/\/\S+|[\w/-]*\d{3}[\w/-]*|[\w./~-]*\/(?=[\w.-]+\/)/g;
/** Words that any request may hold, and that would make unrelated ones look alike. */
const FILLING = terms(
  `always ever never remember forget make sure prefer put keep thing stuff code file change new way time run project repo
  ok okay yeah yep great good fine thanks right well actually maybe still already really think want see look know seem say
  said try give take go ahead ll don doesn didn isn aren can cant im lets something anything everything everywhere two
  back even much many bit lot able possible probably properly currently current add please next last btw`,
);
/** What every task ends in or starts from. Asking for nothing more is an order, and no preference. */
const ROUTINE = terms(
  `commit push pr merge create open continue proceed fix implement github git branch main master issue task update check
  done finish work fail error failure start pull request plan comment review test ci problem bug option step phase remove
  提交 修复 修改 实现 解决 更新 检查 功能`,
);
/** The craft, as opposed to any one product. */
const CRAFT = terms(
  `commit push pr merge branch rebase squash amend stage worktree tag release version changelog bump deploy review test
  coverage mock fixture lint format typecheck build verify ci doc documentation readme comment spec plan analyse analyze
  analysis explain summarise summary reply answer ask approval question concise short verbose style convention naming
  pattern duplicate reuse helper type dependency script skill subagent agent delegate parallel todo message language
  提交 测试 文档 注释 格式 版本 构建 总结 回答 解释 语言 分支`,
);

/**
 * What a clause is about, in its order: each stem with `+` when wanted and `-` when not, so that opposite wishes share
 * nothing. A negation turns the words after it, until a comma or another negation.
 */
export function termsOf(clause: string): string[] {
  const parts = clause.replace(PARTICULARS, ' ').split(/[,;，；、]| but /);
  return unique(
    parts.flatMap((part) =>
      part
        .split(NEGATION)
        .flatMap((text, negations) => stemsOf(text).map((stem) => (negations % 2 ? '-' : '+') + stem)),
    ),
  );
}

export function isRoutine(term: string): boolean {
  return term.startsWith('+') && ROUTINE.has(term.slice(1));
}

export function isCraft(term: string): boolean {
  return CRAFT.has(term.slice(1));
}

/** Whether any task could give rise to the term, so that it cannot make a rule by itself. */
export function isCommonplace(term: string): boolean {
  return ROUTINE.has(term.slice(1)) || /^-(?:touch|edit|modifi|write|build|lint)$/.test(term);
}

/** The stems of the words that say what a text is about, in any script. */
export function stemsOf(text: string): string[] {
  const spaced = text
    .replace(/\bPRs\b/g, 'PR')
    .replace(UNSPACED, (run) => ` ${[...SEGMENTER.segment(run)].map(({ segment }) => segment).join(' ')} `);
  return words(spaced)
    .filter((word) => !EMPTY_WORDS.has(word))
    .map((word) =>
      /\p{sc=Cyrillic}/u.test(word) ? word.replace(ENDING, '') : stemmer(word.replace(/(?<=ion|ung)en$/, '')),
    )
    .filter((stem) => !FILLING.has(stem));
}
