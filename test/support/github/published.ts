import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Something that GitHub's published description does not allow. It fails the test, whatever the client makes of it. */
export class Violation extends Error {}

/** A file of an @octokit package. They are read by path, since the packages' entry points load far more. */
export function readPublished(path) {
  const packages = dirname(dirname(createRequire(__filename).resolve('@octokit/openapi/package.json')));
  return JSON.parse(readFileSync(join(packages, path), 'utf8'));
}
