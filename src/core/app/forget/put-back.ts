import { asideName, foreignPart, namesWith, type Store } from '../../store';

/** Gives the files that were set aside their names again, unless something else of a person's is there now. */
export function putBack(store: Store): void {
  for (const name of namesWith('replaced').filter((each) => store.exists(asideName(each)))) {
    const isFree = store.tolerate(name, () => {
      const text = store.readText(name);
      return text === undefined || foreignPart(name, text) === null || text === store.readText(asideName(name));
    });
    if (isFree) store.move(asideName(name), name);
  }
}
