import { readOverview } from '../../../src/core/app';
import { audited } from '../audit/support';
import { approve } from '../proposals/support';

export const HOUR = 3_600_000;

/** A project whose instructions name a file by the wrong ending. `look` reads its overview, as the editor would that many hours from now. */
export function shop(files = {}) {
  const project = audited({ 'CLAUDE.md': '# Shop\n\n- Check `.lint.yml` first.\n', '.lint.yaml': '', ...files });
  let visits;
  return {
    ...project,
    async look(hours = 0) {
      const overview = await readOverview(project.context({ now: () => new Date(Date.now() + hours * HOUR) }), visits);
      visits = overview?.visits;
      return overview;
    },
    visits: () => visits,
    approve: (id) => approve(project.open(), { id }),
  };
}
