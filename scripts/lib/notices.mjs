// The third-party notices, written from what the build really put in its output.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readJson, root } from './project.mjs';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

/** Each asks for no more than its text and a credit. Read a licence's terms before adding it. */
const KNOWN_LICENCES = ['0BSD', 'Apache-2.0', 'BlueOak-1.0.0', 'BSD-3-Clause', 'CC-BY-4.0', 'ISC', 'MIT'];
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice(\.|$))/i;
const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

const INTRODUCTION = `Wayfinder: credits and third-party notices

The protocol that this software follows comes from Matt Pocock's Wayfinder, Hermes Wayfinder and Paseo Wayfinder.

The packages below are bundled with it, each under its own licence.`;

/** What a package's own files leave unsaid. */
const REMARKS = {
  '@vscode/codicons':
    'The codicon font is by Microsoft and contributors (https://github.com/microsoft/vscode-codicons), and is ' +
    'included unchanged under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/). Its style sheet is minified, ' +
    'and is under the MIT licence.',
  'sql.js': 'sql-wasm.wasm is SQLite, which is in the public domain, as compiled by sql.js with Emscripten.',
};

/** The files that gave at least a byte to the output that an esbuild metafile describes. */
export function bundledFiles(metafile) {
  return Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([file]) => file);
}

/** The notices for the packages that hold these files. It throws on one whose licence is not known. */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(resolve(root, folder))));
  return `${[INTRODUCTION, ...[...notices].sort()].join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder) {
  const { name, version, license, author } = readJson(join(folder, 'package.json'));
  const refuse = (reason) => new Error(`${name} ${version} cannot be bundled: ${reason}.`);
  if (!KNOWN_LICENCES.includes(license)) {
    const declared = license === undefined ? 'it declares no licence' : `its licence is ${JSON.stringify(license)}`;
    throw refuse(`${declared}, and scripts/lib/notices.mjs knows only ${KNOWN_LICENCES.join(', ')}`);
  }
  const texts = licenceTextsIn(folder);
  if (texts.length === 0) {
    const holder = author?.name ?? author;
    if (license !== 'MIT' || !holder) throw refuse(`it does not include the text of its licence, ${license}`);
    texts.push('The package declares this licence and includes no text. These are its standard terms.', mit(holder));
  }
  return [`${name} ${version} (${license})`, REMARKS[name], ...texts].filter(Boolean).join('\n\n');
}

function licenceTextsIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map(({ name }) => name)
    .sort()
    .map((name) => readText(join(folder, name)))
    .filter(Boolean);
}

function mit(holder) {
  return readText(join(root, 'LICENSE')).replace(/^Copyright .*/m, () => `Copyright (c) ${holder}`);
}

function readText(file) {
  return readFileSync(file, 'utf8').replaceAll('\r\n', '\n').trim();
}
