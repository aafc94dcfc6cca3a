import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath } from '../../../scripts/lib/programs.mjs';
import { initRepository, makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { GITHUB_COM, hostOf } from '../../../src/trackers/github/address';
import { findRemotes, repositoryUrl, resolveSshAlias } from '../../../src/trackers/github/remotes';

const HOSTS = [hostOf('git.corp.example'), GITHUB_COM];
const SHOP = 'https://github.com/bakery/shop';

describe('finding the repository from git remotes', () => {
  let folder;
  beforeEach(() => (folder = makeScratchFolder()));
  afterEach(() => removeFolder(folder));

  const git = (...args) => execFileSync('git', args, { cwd: folder });

  async function found(remotes, resolveAlias = async () => undefined) {
    initRepository(folder);
    for (const [name, url] of Object.entries(remotes)) git('config', `remote.${name}.url`, url);
    return (await findRemotes(folder, HOSTS, resolveAlias)).map(({ repository }) => repositoryUrl(repository));
  }

  for (const [url, expected] of [
    ['https://github.com/bakery/shop.git', SHOP],
    ['https://ann:secret@GitHub.com/bakery/shop/', SHOP],
    ['git@github.com:bakery/shop.git', SHOP],
    ['ssh://git@ssh.github.com:443/bakery/shop.git', SHOP],
    ['git@git.corp.example:bakery/shop.js.git', 'https://git.corp.example/bakery/shop.js'],
    ['https://git.corp.example:8443/bakery/shop'],
    ['https://github.com.other.example/bakery/shop'],
    ['https://github.com@other.example/bakery/shop'],
    ['git@gitlab.example:bakery/shop.git'],
    ['../bakery/shop'],
  ]) {
    it(`reads ${url} as ${expected ?? 'no repository'}`, async () => {
      assert.deepEqual(await found({ origin: url }), expected ? [expected] : []);
    });
  }

  it('gives both origin and upstream for a fork, and passes over other remotes', async () => {
    const fork = 'https://github.com/ann/shop';
    assert.deepEqual(await found({ bob: 'git@github.com:bob/shop', origin: fork, upstream: SHOP }), [fork, SHOP]);
  });

  it('counts two spellings of one repository once', async () => {
    assert.deepEqual(await found({ origin: SHOP, upstream: 'git@github.com:Bakery/Shop.git' }), [SHOP]);
  });

  it('takes any remote where there is no origin on GitHub', async () => {
    assert.deepEqual(await found({ origin: 'https://gitlab.example/bakery/shop', mirror: SHOP }), [SHOP]);
  });

  it('finds nothing outside a repository', async () => {
    assert.deepEqual(await findRemotes(folder, HOSTS), []);
  });

  it('follows a host alias in ssh’s configuration', async function () {
    if (!findOnPath('ssh')) this.skip();
    const config = join(folder, 'ssh-config');
    writeFileSync(config, 'Host work\n  HostName github.com\n');
    assert.deepEqual(await found({ origin: 'work:bakery/shop' }, (alias) => resolveSshAlias(alias, config)), [SHOP]);
    assert.equal(await resolveSshAlias('-V', config), undefined);
  });
});
