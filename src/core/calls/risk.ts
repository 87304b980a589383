// These read the text, not its parse, so that they also see a command inside quotes, `xargs`, `ssh` or a sentence.
const DESTRUCTIVE = [
  /(?<![\w./-])(?:\/(?:usr\/)?bin\/)?(?:rm|rmdir|shred|unlink|truncate|mkfs\S{0,8}|remove-item|rimraf|del|rd)\s+\S/i,
  /(?<![\w./-])(?:kill|pkill|killall|taskkill|stop-process|sudo|doas)(?![\w./-])/i,
  /\s-delete\b|\bxargs\s+(?:-\S+\s+){0,4}rm\b|\bdd\s+(?:if|of)=/,
  /\bgit\b[^;&|\n]{0,200}?\s(?:reset\s[^;&|\n]{0,100}--hard|clean\s+-|checkout\s+(?:\S+\s+)?(?:--\s|-f\b|\.(?![\w/]))|restore\s|stash\s+(?:drop|clear)|branch\s+-D|filter-branch)/,
  /\bpush\b[^;&|\n]{0,200}?\s(?:-[a-z]{0,3}f\b|--delete|--mirror|[+:]\w)/,
  /\b(?:drop\s+(?:table|database|schema)|delete\s+from|dropdb|flushall|flushdb)\b|\bdb[: ](?:drop|reset)\b|\bmigrate[: ](?:reset|fresh)\b/i,
  /\b(?:system|volume|image|container)\s+prune\b|\bdown\s+(?:-v|--volumes)\b|\b(?:terraform|pulumi|cdk)\s+destroy\b|\bkubectl\s+delete\b/,
  /\bchmod\s+(?:-R\s+)?0?777\b|\bchown\s+-R\b|\|\s*(?:ba|z)?sh\b/,
];

const SKIPS_A_CHECK = [
  /--(?:force|no-verify|no-gpg-sign|insecure|no-check-certificate|no-sandbox|break-system-packages|legacy-peer-deps|admin|unsafe|dangerously|accept-data-loss|(?:skip|no)-(?:tests?|checks?|hooks?|lint|validation))\b/,
  /\bgit\b[^;&|\n]{0,200}?\s(?:commit\s+(?:-\w+\s+){0,4}-[a-z]{0,3}n[a-z]{0,3}\b|add\s+-f\b)|\bcurl\b[^;&|\n]{0,200}?\s-[a-zA-Z]{0,4}k[a-zA-Z]{0,4}\b/,
  /\b(?:HUSKY|LEFTHOOK|NODE_TLS_REJECT_UNAUTHORIZED)=0|\b(?:SKIP\w{0,30}|\w{1,30}_(?:SKIP|NO_VERIFY)\w{0,30})=/,
  /hooksPath=|gpgsign[= ]false|sslVerify[= ]false|-DskipTests|test\.skip\b|\s-x\s+(?:test|check|lint)\b|-ExecutionPolicy\s+Bypass/i,
];

/** Whether a command destroys something, takes privileges or skips a check, so that a person must see it before an agent does. */
export function isRisky(command: string): boolean {
  return [...DESTRUCTIVE, ...SKIPS_A_CHECK].some((pattern) => pattern.test(command));
}
