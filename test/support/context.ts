/** What a use case takes first. */
export function contextOf(project, { analyst = undefined, ...work } = {}) {
  return { project, work, analyst };
}

/** An analyst whose model gives what `reply` makes of each dossier: text, or an object to send as JSON. */
export function scriptedAnalyst(reply, limits = {}) {
  const sent = [];
  const complete = async (prompt, signal) => {
    sent.push(prompt);
    const answer = await (typeof reply === 'function' ? reply(prompt, signal) : reply);
    return { text: typeof answer === 'string' ? answer : JSON.stringify(answer), tokens: 700 };
  };
  return { model: { name: 'scripted', complete }, dailyTokens: 100_000, timeoutSeconds: 30, ...limits, sent };
}
