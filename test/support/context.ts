/** What a use case takes first. */
export function contextOf(project, { analyst, ...work } = {}) {
  return { project, work, analyst: () => analyst };
}
