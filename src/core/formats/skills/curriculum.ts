import * as z from 'zod';
import { describeError, listFolder, parseYaml, problemOf } from '../../base';
import type { CurriculumStanding } from '../../guidance';
import type { Store } from '../../store';

const Curriculum = z
  .object({
    current_stage: z.string().nullish(),
    stages: z
      .array(
        z.object({
          id: z.string(),
          name: z.string().nullish(),
          unlocks: z.object({ allow_forge_skill: z.boolean().nullish() }).nullish(),
        }),
      )
      .nullish(),
  })
  .nullable();
const Stage = z
  .object({ current_assessment: z.object({ average_competence: z.number().nullish() }).nullish() })
  .nullable();

/** Undefined when the store has no curriculum. One that cannot be read locks forging, since it may say so. */
export function readStanding(store: Store): Omit<CurriculumStanding, 'confidences'> | undefined {
  const agents = listFolder(store.path('agents')).map((entry) => `agents/${entry.name}/`);
  const folder = ['', ...agents].find((each) => store.exists(`${each}curriculum.yaml`));
  if (folder === undefined) return undefined;
  const read = <T>(name: string, schema: z.ZodType<T>): T =>
    parseYaml(store.readText(name) ?? '', schema, store.path(name));
  const stageFile = `${folder}developmental-stage.yaml`;
  const competence = store.tolerate(stageFile, () => read(stageFile, Stage))?.current_assessment?.average_competence;
  try {
    return { locked: lockOf(read(`${folder}curriculum.yaml`, Curriculum)), competence: competence ?? undefined };
  } catch (error) {
    store.report(problemOf(store.path(`${folder}curriculum.yaml`), error));
    return { locked: `The curriculum cannot be read: ${describeError(error)}` };
  }
}

function lockOf(curriculum: z.infer<typeof Curriculum>): string | undefined {
  const stages = curriculum?.stages ?? [];
  const index = stages.findIndex((stage) => stage.id === curriculum?.current_stage);
  const current = stages[index];
  if (!current || current.unlocks?.allow_forge_skill) return undefined;
  const unlocking = stages.slice(index + 1).find((stage) => stage.unlocks?.allow_forge_skill);
  const later = unlocking ? `It unlocks at ${unlocking.name ?? unlocking.id}.` : 'No later stage unlocks it.';
  return `The curriculum blocks forging at stage ${current.name ?? current.id}. ${later}`;
}
