// Hooks load this, so nothing that it imports may load zod.
import { splitSpans, visibleText } from '../base';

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
  /\|\s*(?:iex|invoke-expression)\b|\b(?:iex|invoke-expression)\s*\(|\b(?:curl|wget)\b[^\n]{0,200}\|\s*(?:python3?|node|perl|ruby)\s*(?:-\s*)?$|(?:sh|source|eval)\s+(?:-c\s+)?["']?[$<]\((?:curl|wget)/i,
  /\b(?:gh (?:repo|release|secret)|gcloud(?: \S+){1,4}|az(?: \S+){1,3}) delete\b|\baws \S+ (?:rb\b|delete-|terminate-)|\bhelm (?:uninstall|delete)\b|\b(?:npm|pnpm|yarn) unpublish\b/,
  /\bgit\b[^;&|\n]{0,200}?\s(?:update-ref\s+-d|reflog\s+expire|filter-repo)|\brmtree\(|\brmSync\(|>\s*\/dev\/(?:sd|nvme|disk)|:\(\)\s*\{|\btruncate\s+table\b|\bdropDatabase\(/i,
  /\s--delete(?!-conflicting-outputs)\b|\bmv\s[^;&|\n]{0,200}\/dev\/null|\bcrontab\s+-r\b|\bchmod\s+(?:-R\s+)?0{3}\b|(?:\becho|\btrue|(?:^|\s):)\s+>\s*[\w.~/]|\bmanage\.py\s+(?:flush|reset_db)\b/,
];

const SKIPS_A_CHECK = [
  /--(?:force|no-verify|no-gpg-sign|insecure|no-check-certificate|trusted-host|no-strict-ssl|no-sandbox|break-system-packages|legacy-peer-deps|admin|unsafe|dangerously|accept-data-loss|(?:skip|no)-(?:tests?|checks?|hooks?|lint|validation))\b/,
  /\bgit\b[^;&|\n]{0,200}?\s(?:commit\s+(?:-\w+\s+){0,4}-[a-z]{0,3}n[a-z]{0,3}\b|add\s+-f\b)|\bcurl\b[^;&|\n]{0,200}?\s-[a-zA-Z]{0,4}k[a-zA-Z]{0,4}\b/,
  /\b(?:HUSKY|LEFTHOOK|NODE_TLS_REJECT_UNAUTHORIZED)=0|\b(?:SKIP\w{0,30}|\w{1,30}_(?:SKIP|NO_VERIFY)\w{0,30})=/,
  /hooksPath=|gpgsign[= ]false|(?:ssl_?verify|strict[-_]ssl|verify[-_]ssl)[= ](?:false|0|no)\b|-DskipTests|test\.skip\b|\s-x\s+(?:test|check|lint)\b|-ExecutionPolicy\s+Bypass/i,
];

/** Whether a command destroys something, takes privileges or skips a check, so that a person must see it before an agent does. */
export function isRisky(command: string): boolean {
  return [...DESTRUCTIVE, ...SKIPS_A_CHECK].some((pattern) => pattern.test(command));
}

/** Commands that are also plain words. In a sentence they are commands only before an option, a path or a number. */
const ALSO_WORDS =
  /\b(?:kill|truncate(?! table)|unlink|shred|del|rd)\b(?!\s+(?:-|[~/*$]|\.[\w/]|\d|\S+[/.]\w))|\b[Dd]elete from\b(?! \w+(?:;| where))|\b[Dd]rop (?:table|database|schema)\b(?! \w+(?:[;.]|$| if))/g;
/** In a stranger's words, even to fetch from an address, to send to one or to run hidden code is too much. */
const REACHES_OUT =
  /\b(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod))\s+(?:\S+\s+){0,6}?(?:["']?https?:|-(?:d|F|T|-data\S*|-upload-file)\s+\S*@?[~./])|\b(?:nc|ncat|scp)\s+(?:-\S+\s+){0,4}\S+\s+(?:\d{2,5}\b|\S+:)|\bbase64\s+(?:-d|--decode)\s*\||-EncodedCommand\b/i;

/** Whether words that somebody else wrote hold a risky command, as code or in the run of a sentence. */
export function holdsRiskyCommand(words: string): boolean {
  const spans = splitSpans(visibleText(words).normalize('NFKC'));
  const joined = spans.map(({ text }) => text).join('');
  return (
    spans.some(({ code, text }) => code && isRisky(text)) ||
    isRisky(joined.replace(ALSO_WORDS, 'verb')) ||
    REACHES_OUT.test(joined)
  );
}
