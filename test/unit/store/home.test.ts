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

test('a Windows home folder may hold a full name, and a small "users"', () => {
  for (const home of ['C:\\Users\\Zoë Müller', 'c:\\users\\ana', '/c/Users/Jan van der Berg', 'C:\\\\Users\\\\A B']) {
    const shortened = [fromHome(`cat "${home}/x"`), fromHome(`cd "${home}"`, { alone: true })];
    assert.deepEqual([isHome(home), ...shortened], [true, 'cat "~/x"', 'cd "~"'], home);
  }
  for (const command of ['copy C:\\Users\\ana docs\\x', 'copy C:\\Users\\ana D:\\x'])
    assert.equal(fromHome(command), command);
});
