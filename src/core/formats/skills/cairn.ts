import { MalformedFile, clip, splitSections } from '../../base';
import type { Store } from '../../store';

const ACTIVE = 'cairn/active-run.md';
const MAX_LINES = 200;
/** Room for what one run adds: an invariant, an obligation and a ledger line for each deviation type. */
const RUN_LINES = 25;
export const MAX_CAIRNS = 10;
const OWN = /^phase: (?:retro|mutation)-pass .*\n.*\nparent-skill: forge$/m;
const SECTIONS = ['PHASE', 'INVARIANTS', 'OPEN_OBLIGATIONS', 'LEDGER'];
const OBLIGATION = /^- \[([ x])\] (.*?)(?: \[closed-by: (\S+)\])?$/;

/** The checkpoint of a long analysis: what it has established, and what it still has to do. It is saved at every step. */
export class Cairn {
  private invariants: string[] = [];
  /** Each with the id of the proposal that closed it. */
  private obligations = new Map<string, string | undefined>();
  private ledger: string[] = [];

  private constructor(
    private readonly store: Store,
    private readonly now: () => Date,
    private readonly runId: string,
    /** It carries on a run that was interrupted. */
    readonly resumed: boolean,
  ) {}

  /** Resumes the active run. One whose cairn does not add up is reported and left as it is, and a new run starts. */
  static open(store: Store, now: () => Date): Cairn {
    const active = /^run-id: ([\dT-]+)\s*$/m.exec(store.tolerate(ACTIVE, () => store.readText(ACTIVE)) ?? '')?.[1];
    const resumed = active && store.tolerate(nameOf(active), () => new Cairn(store, now, active, true).load());
    if (resumed) return resumed;
    let time = now().getTime();
    while (store.exists(nameOf(runIdAt(time)))) time += 1000;
    const cairn = new Cairn(store, now, runIdAt(time), false);
    cairn.save();
    store.writeText(ACTIVE, `run-id: ${cairn.runId}\n`);
    return cairn;
  }

  /** Pins a fact about a subject. `ref` identifies its evidence, and other evidence supersedes the earlier fact. */
  pin(subject: string, fact: string, ref: string): void {
    const earlier = this.invariants.findLast((line) => line.includes(`: ${subject} `));
    if (earlier?.endsWith(`[ref: ${ref}]`)) return;
    const id = `I-${String(this.invariants.length + 1).padStart(2, '0')}`;
    const supersedes = earlier ? ` supersedes ${/^I-\d+/.exec(earlier)?.[0]}` : '';
    this.invariants.push(`${id}${supersedes}: ${clip(`${subject} ${fact}`, 190)} [ref: ${ref}]`);
  }

  /** Sets what the run has to do. Obligations of an interrupted run stay closed only while their proposals exist. */
  oblige(obligations: string[], exists: (proposalId: string) => boolean): void {
    this.obligations = new Map(
      obligations.map((text) => {
        const closer = this.obligations.get(text);
        return [text, closer && exists(closer) ? closer : undefined];
      }),
    );
  }

  closerOf(obligation: string): string | undefined {
    return this.obligations.get(obligation);
  }

  close(obligation: string, proposalId: string): void {
    this.obligations.set(obligation, proposalId);
  }

  endPhase(name: 'retro-pass' | 'mutation-pass', summary: string): void {
    this.ledger.push(`${name}/${this.ledger.length + 1} | dispatches=0 receipts=0 verdict=PASS | ${clip(summary, 80)}`);
    this.save();
  }

  finish(): void {
    const { store } = this;
    store.remove(ACTIVE);
    const isOwn = (name: string): boolean =>
      /^cairn\/cairn-[\dT-]+\.md$/.test(name) && OWN.test(store.tolerate(name, () => store.readText(name)) ?? '');
    for (const name of store.list('cairn', '.md').filter(isOwn).slice(0, -MAX_CAIRNS)) store.remove(name);
  }

  private save(): void {
    const phase = `${this.ledger.length === 0 ? 'retro-pass' : 'mutation-pass'} / ${this.ledger.length + 1}`;
    const contents = [
      [`phase: ${phase}`, `started-at: ${this.now().toISOString()}`, 'parent-skill: forge'],
      this.invariants,
      [...this.obligations].map(([text, closer]) =>
        closer ? `- [x] ${text} [closed-by: ${closer}]` : `- [ ] ${text}`,
      ),
      this.ledger,
    ];
    const sections = SECTIONS.map((title, index) => [`## ${title}`, ...(contents[index] ?? [])].join('\n'));
    this.store.writeText(nameOf(this.runId), `${[`# Cairn — ${this.runId}`, ...sections].join('\n\n')}\n`);
  }

  private load(): Cairn | undefined {
    const { store } = this;
    const text = store.readText(nameOf(this.runId)) ?? '';
    const sections = splitSections(text);
    const fail = (message: string): never => {
      throw new MalformedFile({
        file: store.path(nameOf(this.runId)),
        message: `${message}, so the analysis starts again`,
      });
    };
    const [phase = [], invariants = [], obligations = [], ledger = []] = SECTIONS.map((title) => {
      const section = sections.find(({ heading }) => heading === title) ?? fail(`it has no ${title} section`);
      return section.lines
        .slice(1)
        .map((line) => line.trimEnd())
        .filter(Boolean);
    });
    if (!phase[0]?.endsWith(`/ ${ledger.length + 1}`)) fail('its phase is not one past its ledger');
    if (sections.flatMap(({ lines }) => lines).length > MAX_LINES - RUN_LINES) return undefined;
    this.invariants = invariants;
    this.ledger = ledger;
    for (const line of obligations) {
      const [, mark, obligation = '', closer] = OBLIGATION.exec(line) ?? [];
      this.obligations.set(obligation, mark === 'x' ? closer : undefined);
    }
    return this;
  }
}

function nameOf(runId: string): string {
  return `cairn/cairn-${runId}.md`;
}

function runIdAt(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replaceAll(':', '-');
}
