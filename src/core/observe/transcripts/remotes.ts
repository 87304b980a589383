import { shortHash } from '../../base';

/** Identifies a remote however it is spelled. An address may hold a password, so only a hash is kept. */
export function remoteKey(address: string): string {
  const place = address
    .trim()
    .replace(/^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?/i, '$1')
    .replace(/^(?:[^/@]*@)?([^/:]{2,}):\/?/, '$1/');
  return shortHash(place.replace(/(?:\.git)?\/?$/, '').toLowerCase());
}
