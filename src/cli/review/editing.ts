import { editProposal, type Edit, type Project, type Proposal } from '../../core/app';
import { Copies } from '../terminal/editor';
import type { Terminal } from '../terminal/terminal';

type Files = Extract<Edit, { files: unknown }>['files'];

const UNCHANGED = 'The text is as it was.';

/** A person's edits of one proposal. Text that was refused is where their next try starts, and is never thrown away. */
export class Editing {
  private rule: string | undefined;
  /** `files` are as they were when the copies were made, so that a later change of the target is merged and not undone. */
  private draft: { copies: Copies; files: Files } | undefined;

  constructor(
    private readonly project: Project,
    private readonly terminal: Terminal,
  ) {}

  /** Whether the proposal changed. Throws when the gates refuse the text. */
  edit(proposal: Proposal, editable: Edit): Promise<boolean> {
    return 'rule' in editable ? this.editRule(proposal, editable.rule) : this.editFiles(proposal, editable.files);
  }

  /** Says where any text is that was not saved. */
  close(): void {
    if (this.rule) this.terminal.print(`Your line was not saved: ${this.rule}`);
    const copies = this.draft?.copies;
    if (copies?.isChanged()) this.terminal.print(`Your text was not saved. It is kept in ${copies.folder}`);
    else copies?.discard();
  }

  private async editRule({ id, status }: Proposal, original: string): Promise<boolean> {
    const typed = (await this.terminal.ask('Rule: ', this.rule ?? original))?.trim();
    if (typed === undefined) return false;
    // An edit makes the gates mere advice, which is how a dropped proposal comes back as it is.
    const isChanged = typed !== '' && (typed !== original || status === 'dropped');
    this.rule = typed;
    if (isChanged) await editProposal(this.project, id, { rule: typed });
    else this.terminal.print(UNCHANGED);
    this.rule = undefined;
    return isChanged;
  }

  private async editFiles({ id, status }: Proposal, current: Files): Promise<boolean> {
    if (!this.draft?.copies.isChanged()) {
      this.draft?.copies.discard();
      this.draft = {
        files: current,
        copies: new Copies(current.map(({ path, after }) => ({ path, text: after ?? '' }))),
      };
    }
    const { copies, files } = this.draft;
    copies.edit();
    if (!copies.isChanged() && status !== 'dropped') {
      this.terminal.print(UNCHANGED);
      return false;
    }
    const texts = copies.read();
    const edited = files.map((file, index) => ({ ...file, after: texts[index] ?? file.after }));
    await editProposal(this.project, id, { files: edited });
    copies.discard();
    this.draft = undefined;
    return true;
  }
}
