/** Windows names a home folder after a person, as in `Zoë van Dijk`. Capitals tell that from a command's next word. */
const SURNAMES = String.raw`(?:(?:(?: [a-z]{2,3}){0,2} [A-Z\u00c0-\uffff][\w.'\u00c0-\uffff-]*){1,3}(?=[\\/"]|$))?`;
/** Anyone's home folder, as Linux, macOS, Windows and Git Bash spell it. In JSON its backslashes are doubled. */
const HOME = String.raw`(?:(?:/[a-z]/|[A-Za-z]:[\\/]+)[Uu]sers[\\/]+[^\\/\s"]+${SURNAMES}|(?:/[a-z])?/(?:home|Users)/[^/\s]+|/root(?![\w.-]))`;
const BEFORE_PATH = new RegExp(String.raw`${HOME}(?=[\\/])`, 'g');
const ANYWHERE = new RegExp(HOME, 'g');
const WHOLE = new RegExp(`^${HOME}$`, 'i');
const OPENING_PATH = new RegExp(String.raw`(?<![\w.~})-])${HOME}`);

/** Writes each path in a home folder from `~`. With `alone`, also a home folder that no path follows. */
export function fromHome(text: string, { alone = false } = {}): string {
  return text.replace(alone ? ANYWHERE : BEFORE_PATH, '~');
}

export function isHome(folder: string): boolean {
  return WHOLE.test(folder);
}

/** Whether the text holds a path that only one person has. */
export function namesHome(text: string): boolean {
  return OPENING_PATH.test(text);
}
