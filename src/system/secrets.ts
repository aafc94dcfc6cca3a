/** Variables that no worker gets: our secrets, the editor's, and those that make it part of the editor or of a turn. */
const WITHHELD =
  /^(?:(?:GH|GITHUB)_(?:ENTERPRISE_)?TOKEN|PASEO_\w*PASSWORD|(?:HASHED_)?PASSWORD|ELECTRON_RUN_AS_NODE|VSCODE_\w+|WAYFINDER_TURN)$/i;
const NAMES_A_SECRET = /TOKEN|PASSWORD|SECRET|CREDENTIAL|KEY$/i;
/** Anything shorter, such as a count of tokens, would blank out ordinary words. */
const SHORTEST_SECRET = 8;
/** Of the name and password in a URL. */
const LONGEST_SIGN_IN = 4096;

/** All else is passed on, since an agent needs its model's credentials, under whatever name. */
export function workerEnvironment(env = process.env): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));
}

function secrets(): string[] {
  return Object.entries(process.env)
    .flatMap(([name, value = '']) => (NAMES_A_SECRET.test(name) && value.length >= SHORTEST_SECRET ? value : []))
    .sort((a, b) => b.length - a.length);
}

/** Removes secrets from another program's output, before it goes into a log or the ledger. */
export function withoutSecrets(text: string): string {
  return secrets()
    .reduce((left, secret) => left.replaceAll(secret, '…'), text)
    .replace(/(?<=:\/\/)[^\s/]+@/g, '…@');
}

/** For text that comes in pieces: how much of it can be cleaned now, because no secret can run on past that point. */
export function settledLength(text: string): number {
  const known = secrets();
  const crosses = (secret: string, cut: number) => {
    for (let at = Math.max(0, cut - secret.length + 1); at < cut; at++)
      if (secret.startsWith(text.slice(at, at + secret.length))) return at;
    return cut;
  };
  // A slash or space in a secret does not end a URL's password, since the secret goes first.
  const masked = known.reduce((left, secret) => left.replaceAll(secret, '…'.repeat(secret.length)), text);
  for (let cut = text.length; ;) {
    const from = Math.max(0, cut - LONGEST_SIGN_IN);
    const inUrl = /:\/\/[^\s/]*$/.exec(masked.slice(from, cut));
    const earlier = Math.min(
      inUrl ? from + inUrl.index : cut,
      ...[...known, '://'].map((secret) => crosses(secret, cut)),
    );
    if (earlier === cut) return cut;
    cut = earlier;
  }
}
