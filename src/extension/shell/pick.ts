import { plainText } from '../../core/app';
import { showMessage } from './messages';
import { askChoice } from './prompts';
import { subjectOf, type Row } from './row';

/** The subject that a command was given, or else the one that the user picks from the rows, at any depth. `first` is offered first. */
export async function pickSubject(
  argument: unknown,
  choices: { rows: () => Promise<Row[]>; placeHolder: string; whenEmpty: string; first?: string },
): Promise<string | undefined> {
  const given = subjectOf(argument);
  if (given !== undefined) return given;
  const items = flatten(await choices.rows())
    .filter((row) => row.subject !== undefined)
    .sort((left, right) => Number(right.subject === choices.first) - Number(left.subject === choices.first))
    .map((row) => ({
      label: plainText(row.label),
      description: plainText([row.spoken, row.description].filter(Boolean).join(' · ')),
      row,
    }));
  if (items.length === 0) {
    void showMessage('info', choices.whenEmpty);
    return undefined;
  }
  return (await askChoice(items, { placeHolder: choices.placeHolder, matchOnDescription: true }))?.row.subject;
}

function flatten(rows: Row[]): Row[] {
  return rows.flatMap((row) => [row, ...flatten(row.children ?? [])]);
}
