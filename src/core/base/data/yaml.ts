import { parseDocument, type Document, type LineCounter } from 'yaml';
import type { z } from 'zod';
import { MalformedFile, describeCause } from '../errors';
import { checkShape, lineAt } from './json';

/** YAML parses slowly, and no real registry or header comes near this. */
const MAX_YAML_CHARACTERS = 2 * 1024 * 1024;

/** Parses and checks YAML 1.2, in which dates stay text. Throws {@link MalformedFile}. */
export function parseYaml<T>(text: string, schema: z.ZodType<T>, file: string): T {
  return checkShape(yamlValue(text, file), schema, { file });
}

/** The unchecked value of YAML text that starts on line `firstLine` of its file. */
export function yamlValue(text: string, file: string, firstLine = 1): unknown {
  const document = yamlDocument(text, file, firstLine);
  try {
    return document.toJS();
  } catch (error) {
    const cause = describeCause(error).replace(
      /^Unresolved alias.*: (.*)$/s,
      '*$1 starts with a star, so it needs quotes',
    );
    throw new MalformedFile({ file, line: firstLine, message: `not valid YAML (${cause})` });
  }
}

/** An editable document, which keeps comments and unknown keys when it is written back. */
export function yamlDocument(text: string, file: string, firstLine = 1, lineCounter?: LineCounter): Document {
  if (text.length > MAX_YAML_CHARACTERS) {
    throw new MalformedFile({
      file,
      message: `its YAML is longer than the limit of ${MAX_YAML_CHARACTERS / 2 ** 20} MB`,
    });
  }
  const normalised = text.replace(/\r\n?/g, '\n');
  const document = parseDocument(normalised, { prettyErrors: false, merge: true, logLevel: 'error', lineCounter });
  const [error] = document.errors;
  if (!error) return document;
  const cause = error.code === 'MULTIPLE_DOCS' ? 'it holds several documents' : error.message;
  const line = lineAt(normalised, error.pos[0]) + firstLine - 1;
  throw new MalformedFile({ file, line, message: `not valid YAML (${cause})` });
}
