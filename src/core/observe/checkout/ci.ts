// What a project's GitHub workflows run on a pull request, or when another workflow calls them.
import { join } from 'node:path';
import * as z from 'zod';
import { listFolder, yamlValue } from '../../base';
import type { Project } from '../../store';
import { readProjectFile } from './scripts';

export interface CiRun {
  script: string;
  /** From the project's root. */
  directory?: string;
}

const FOLDER = '.github/workflows';
const Place = z.object({ 'working-directory': z.string().optional() });
const Defaults = z.object({ run: Place.optional() }).optional();
const Workflow = z.object({
  on: z.unknown(),
  defaults: Defaults,
  jobs: z.record(
    z.string(),
    z.object({ defaults: Defaults, steps: z.array(Place.extend({ run: z.coerce.string().optional() })).default([]) }),
  ),
});

export function readCiRuns(project: Project): CiRun[] {
  const paths = listFolder(join(project.root, FOLDER)).flatMap(({ name }) =>
    /\.ya?ml$/.test(name) ? `${FOLDER}/${name}` : [],
  );
  return paths.flatMap((path) => {
    const value = project.store.tolerate('.', () => yamlValue(readProjectFile(project, path) ?? '', path));
    const workflow = Workflow.safeParse(value).data;
    if (!workflow || !/"(?:pull_request|workflow_call)"/.test(JSON.stringify(workflow.on ?? ''))) return [];
    return Object.values(workflow.jobs).flatMap(({ defaults, steps }) =>
      steps.flatMap((step) => {
        const places = [step, defaults?.run, workflow.defaults?.run];
        const directory = places.map((place) => place?.['working-directory']).find(Boolean);
        return step.run ? { script: step.run, directory } : [];
      }),
    );
  });
}
