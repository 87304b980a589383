import { namesHome } from '../base';
import { holdsSecret } from './quotable';

/** Whether a text may go to colleagues as it is: it has no secret, no mask and no one person's folder. */
export function isPortable(text: string): boolean {
  return !holdsSecret(text) && !namesHome(text);
}
