/** Builders for a conversation's events, for tests of mining that need no transcript. */
export const prompt = (text, via = 'typed') => ({ type: 'prompt', text, via });
export const reply = (text) => ({ type: 'reply', text });
export const edit = (path, more = {}) => call({ tool: 'Edit', action: 'edit', input: path, paths: [path], ...more });
export const shell = (input, more = {}) => call({ tool: 'Bash', action: 'shell', input, paths: [], ...more });

const call = (fields) => ({ type: 'call', status: 'ok', output: '', ...fields });

/** The conversation of the given number, which takes place that many days into the year. */
export function conversation(number, events) {
  const at = (index) => new Date(Date.UTC(2026, 0, 1 + number, 9, index)).toISOString();
  return {
    id: `c${number}`,
    agent: 'claude-code',
    root: '/work/shop',
    startedAt: at(0),
    endedAt: at(events.length),
    events: events.map((event, index) => ({ id: `c${number}e${index}`, at: at(index), ...event })),
  };
}

/** What a miner takes: the clues of `find` in one conversation for each list of events. */
export function foundBy(find, lists) {
  return lists
    .map((events, number) => conversation(number, events))
    .map((each) => ({ conversation: each, found: find(each) }));
}
