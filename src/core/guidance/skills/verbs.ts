/** Verbs with which steps, purposes and descriptions commonly start. */
const VERBS = new Set(
  `add adjust analyse analyze answer apply archive ask assess audit automate back benchmark build bump calculate change
  check choose clean close collect commit compare compile compute configure confirm convert copy create cut debug decide
  delete deploy describe design detect diagnose do document download draft edit ensure evaluate execute explain explore
  export extract fetch find finish fix follow format gather generate get guide identify implement import inspect install
  investigate keep launch lint list load look maintain make manage measure merge migrate monitor move note open optimise
  optimize parse pick plan prepare print produce profile provide prune publish pull push query read rebase rebuild record
  refactor refresh regenerate release remove rename render repair replace report reproduce research reset resolve restart
  restore review rewrite roll rotate run save scaffold scan search seed send set ship show sign split stage start stop
  summarise summarize switch sync tag teach tell test tidy trace track transform translate triage turn type-check typecheck update upgrade
  upload validate verify vet wait watch work write`.split(/\s+/),
);

/** The plain form of a known verb, given as that or in the third person. */
export function plainVerb(word: string): string | undefined {
  const lower = word.toLowerCase();
  return [lower, lower.replace(/s$/, ''), lower.replace(/es$/, ''), lower.replace(/ies$/, 'y')].find((form) =>
    VERBS.has(form),
  );
}

/** Turns "run the tests and commit" into "runs the tests and commits". Other text is left as it is. */
export function inThirdPerson(text: string): string {
  const parts = text.split(/(, (?:and |then )?| (?:and|then) )/);
  const actions = parts.filter((_, index) => index % 2 === 0);
  if (actions.every((action) => plainVerb(action.split(' ')[0] ?? '')) && !/ (?:the|an?) /.test(actions[0] ?? '')) {
    return parts.map((part, index) => (index % 2 === 0 ? part.replace(/^\S+/, conjugate) : part)).join('');
  }
  // After "and", a word that no object follows is a noun unless it ends the sentence, as in "the build and test jobs".
  return text.replace(
    /^[a-z]+\b(?![-'’])|(?<=\bthen )[a-z]+\b(?!-)|(?<=\band |, )[a-z]+(?= (?:the|an?|it|its|them|all|every|each)\b|$|,)/gi,
    conjugate,
  );
}

function conjugate(word: string): string {
  const verb = plainVerb(word);
  if (!verb) return word;
  return /(?:s|x|sh|ch|o)$/.test(verb) ? `${verb}es` : `${verb.replace(/(?<![aeiou])y$/, 'ie')}s`;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
