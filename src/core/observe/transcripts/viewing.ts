const QUOTED = /'[^']*'|"[^"]*"/g;
const VIEWER =
  /^\s*(?:$|(?:cat|sed|nl|head|tail|rg|grep|ls|find|wc|sort|uniq|cut|awk|echo|printf|cd|pwd|tree|diff|true|git (?:diff|show|log|blame|grep|ls-files))(?:\s|$))/;

/** Whether a command line only prints files or history, so that an "error" in its output is somebody's source text. */
export function onlyViews(command: string): boolean {
  if (!VIEWER.test(command) || command.includes('$(')) return false;
  const parts = command.replace(QUOTED, '').split(/&&|[;|\n]/);
  return parts.every((part) => VIEWER.test(part));
}
