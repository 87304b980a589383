import { posix } from 'node:path';
import { clip, jaccard, oneLine, terms, withoutFences } from '../../base';
import { capitalise } from '../../guidance';
import { parseRef } from '../../learn';
import type { DesignChoice, CitedText } from './account';

const CHOOSING =
  /^(?:(?:I|we)(?:'ve| have)? )?(?:us(?:e|es|ed|ing)|choo?se|keep|kept|stor(?:e|ed)|prefer(?:red)?|switch(?:ed)? to|went with|go with|opted? for|adopt(?:ed)?|mov(?:e|ed))\b/i;
const CHOICE =
  /^(?<choice>.{8,140}?),? (?:instead of|rather than) (?<alternative>.{3,120}?)[,:]? (?:[—–] )?\(?(?<reason>(?:because|since|so|to avoid|to keep|to prevent|(?:which )?avoids) .{10,240}?)\)?[.;]?$/i;
const REASON_FIRST =
  /^(?<reason>.{15,240}?), so (?:I|we)(?:['’](?:m|re|ll))? (?<choice>(?:us(?:e|ing|ed)|need|keep(?:ing)?|stor(?:e|ing|ed)|chose) .{5,140}?),? (?:instead of|rather than) (?<alternative>.{3,120}?)\.?$/i;

/** The sentences that choose one thing over another and give a reason. */
export function statedChoices(texts: readonly CitedText[], files: readonly string[]): DesignChoice[] {
  if (files.length === 0) return [];
  const choices: DesignChoice[] = [];
  for (const { text, ref } of texts) {
    if (!/instead of|rather than/i.test(text)) continue;
    for (const sentence of sentencesOf(text)) {
      const { choice, alternative, reason } =
        ((CHOOSING.test(sentence) && CHOICE.exec(sentence)) || REASON_FIRST.exec(sentence))?.groups ?? {};
      if (!choice || !alternative || !reason) continue;
      if (choices.some((other) => jaccard(terms(other.choice), terms(choice)) >= 0.6)) continue;
      const named = files.filter((file) => sentence.includes(posix.basename(file)));
      choices.push({
        choice: capitalise(choice.replace(/^(?:I|we)(?:'ve| have)? /i, '').replace(/^need /, 'use ')),
        alternative,
        reason: capitalise(reason.replace(/^(?:because|since) /i, '')),
        paths: named.length > 0 ? named : [...files],
        evidence: ref && parseRef(ref).kind === 'commit' ? `commit ${ref.slice(0, 7)}` : 'the conversation',
        ref,
      });
    }
  }
  return choices;
}

function sentencesOf(text: string): string[] {
  return withoutFences(text, '\n\n')
    .split(/\n\s*\n|\n\s*(?:[-*]|\d+\.) |(?<=[.!?])\s+(?=[A-Z])/)
    .map((sentence) => clip(oneLine(sentence.replaceAll('**', '')).replace(/^[-*] /, ''), 600));
}
