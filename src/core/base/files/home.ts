/** Anyone's home folder, as Linux, macOS, Windows and Git Bash spell it. In JSON its backslashes are doubled. */
const HOME = String.raw`(?:(?:/[a-z])?/(?:home|Users)/[^/\s]+|/root(?![\w.-])|[A-Za-z]:[\\/]+Users[\\/]+[^\\/\s]+)`;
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
