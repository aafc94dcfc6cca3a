/** Variables that no worker gets: our secrets, the editor's, and those that make it part of the editor or of a turn. */
const WITHHELD =
  /^(?:(?:GH|GITHUB)_(?:ENTERPRISE_)?TOKEN|PASEO_\w*PASSWORD|(?:HASHED_)?PASSWORD|ELECTRON_RUN_AS_NODE|VSCODE_\w+|WAYFINDER_TURN)$/i;
const NAMES_A_SECRET = /TOKEN|PASSWORD|SECRET|CREDENTIAL|KEY$/i;
/** Anything shorter, such as a count of tokens, would blank out ordinary words. */
const SHORTEST_SECRET = 8;

/** All else is passed on, since an agent needs its model's credentials, under whatever name. */
export function workerEnvironment(env = process.env): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));
}

/** Removes secrets from another program's output, before it goes into a log or the ledger. */
export function withoutSecrets(text: string): string {
  return Object.entries(process.env)
    .flatMap(([name, value = '']) => (NAMES_A_SECRET.test(name) && value.length >= SHORTEST_SECRET ? value : []))
    .sort((a, b) => b.length - a.length)
    .reduce((left, secret) => left.replaceAll(secret, '…'), text)
    .replace(/(?<=:\/\/)[^\s/]+@/g, '…@');
}
