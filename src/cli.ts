#!/usr/bin/env node
import { relative } from 'node:path';
import { assess } from './model/assessment';
import { InputError, messageOf } from './model/errors';
import { runCommandLine, type Services } from './tools/command-line';
import { NotAMapError } from './trackers/local/effort-reader';
import { locateFolder } from './trackers/local/layout';
import { LocalTracker } from './trackers/local/local-tracker';

const services: Services = {
  openMap: (map) => Promise.resolve(new LocalTracker(map)),
  async findMaps(folder) {
    const { findMapFiles } = await import('./trackers/local/discover');
    const found = [];
    for (const path of await findMapFiles(locateFolder(folder))) {
      const map = relative('.', path);
      try {
        found.push({ map, assessment: assess(await new LocalTracker(path).read(), Date.now()) });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (!(error instanceof NotAMapError)) found.push({ map, error: messageOf(error) });
      }
    }
    return found;
  },
};

// Setting the exit code, where exiting would cut a pipe short, lets a slow reader have all of the output.
void runCommandLine(process.argv.slice(2), services).then((code) => (process.exitCode = code));
