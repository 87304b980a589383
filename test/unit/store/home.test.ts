import assert from 'node:assert/strict';
import test from 'node:test';
import { fromHome, isHome, namesHome } from '../../../src/core/base/files/home';

test('a home folder is known on every system', () => {
  for (const home of ['/home/ana', '/Users/ana', '/root', '/c/Users/ana', 'C:\\Users\\ana', 'C:/Users/ana']) {
    assert.deepEqual([isHome(home), namesHome(`cd ${home}`), fromHome(`cat ${home}/x`)], [true, true, 'cat ~/x'], home);
  }
  for (const other of ['/rootfs', 'src/home/page', '/opt/app'])
    assert.deepEqual([isHome(other), namesHome(`cd ${other}`)], [false, false], other);
});
