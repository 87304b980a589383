import type * as vscode from 'vscode';
import { ForgeError, slug } from '../../core/app';
import { askChoice, askText } from '../shell/prompts';

interface Question {
  prompt: string;
  placeHolder?: string;
  /** Offered when nothing was typed before. */
  value?: string;
  optional?: boolean;
}

/** The answers of interviews that were cancelled or failed, which are offered again so that nothing typed is lost. */
const unfinished = new Map<string, Map<string, string>>();

/** A few questions in a row. Escape ends the command that asks them. */
export class Interview {
  private readonly answers: Map<string, string>;

  constructor(private readonly title: string) {
    this.answers = unfinished.get(title) ?? new Map();
    unfinished.set(title, this.answers);
  }

  async ask({ prompt, placeHolder, value, optional }: Question): Promise<string> {
    const answer = await askText({
      title: this.title,
      prompt: optional ? `${prompt} (optional)` : prompt,
      placeHolder,
      value: this.answers.get(prompt) ?? value,
      validateInput: (text) => (optional || text.trim() ? undefined : 'This needs an answer.'),
    });
    if (answer === undefined) throw cancelled();
    this.answers.set(prompt, answer);
    return answer.trim();
  }

  async askPurpose(placeHolder = 'Cut a release'): Promise<{ purpose: string; name: string }> {
    const purpose = await this.ask({ prompt: 'What does the skill do?', placeHolder });
    return { purpose, name: await this.askName(purpose) };
  }

  askName(purpose: string): Promise<string> {
    return this.ask({ prompt: 'Its name', value: slug(purpose.replace(/\b(?:an?|the)\b/gi, ''), 40) });
  }

  /** Asks for one step after another, until an empty answer. */
  async askSteps(atLeast: number): Promise<string[]> {
    const steps: string[] = [];
    for (;;) {
      const optional = steps.length >= atLeast;
      const step = await this.ask({
        prompt: `Step ${steps.length + 1}: an instruction, or a command (best in backticks), with what varies in braces`,
        placeHolder: optional ? 'Leave empty to finish' : 'npm version {version}',
        optional,
      });
      if (!step) return steps;
      steps.push(step);
    }
  }

  async askPhrases(): Promise<string[]> {
    const prompt = 'What would you say to ask for it? Put ; between phrases';
    const answer = await this.ask({ prompt, placeHolder: 'cut a release; ship it', optional: true });
    return answer.split(';').flatMap((phrase) => phrase.trim() || []);
  }

  async choose<T extends vscode.QuickPickItem>(placeHolder: string, items: T[]): Promise<T> {
    const chosen = await askChoice(items, { title: this.title, placeHolder });
    if (!chosen) throw cancelled();
    return chosen;
  }

  /** Call once the answers are stored. */
  finish(): void {
    unfinished.delete(this.title);
  }
}

function cancelled(): ForgeError {
  return new ForgeError('cancelled', 'Cancelled.');
}
