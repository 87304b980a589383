import type { Forge } from '../shell/forge';
import type { Row } from '../shell/row';

/** The rows of one group of the Skills tree. */
export async function rowsOf(forge: Forge, group: 'project' | 'gaps'): Promise<Row[]> {
  return (await forge.read('skillRows')).find(({ id }) => id === group)?.children ?? [];
}
