import * as vscode from 'vscode';
import { InputError } from '../../model/errors';
import { GITHUB_COM, hostOf, type Host } from '../../trackers/github/address';

const SCOPES = ['repo'];
const HOST_SETTING = 'wayfinder.github.host';

const tokenKey = ({ web }: Host) => `githubToken ${web}`;
const choiceKey = ({ web }: Host) => `githubPrefersSession ${web}`;

export const siteOf = ({ web }: Host) => new URL(web).host;

/** VS Code has one Enterprise sign-in, and its token belongs to the server that VS Code's own setting names. */
function providerFor(host: Host): string | undefined {
  if (host.web === GITHUB_COM.web) return 'github';
  const uri = vscode.workspace.getConfiguration().get<string>('github-enterprise.uri', '');
  return URL.canParse(uri) && new URL(uri).origin === host.web ? 'github-enterprise' : undefined;
}

/** The hosts that the user has named, and their tokens. Only `withSession` ever prompts. */
export class SignIn {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.changes,
      context.secrets.onDidChange(({ key }) => {
        if (key.startsWith('githubToken ')) this.changes.fire();
      }),
      vscode.authentication.onDidChangeSessions(({ provider }) => {
        if (provider.id.startsWith('github')) this.changes.fire();
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(HOST_SETTING)) this.changes.fire();
      }),
    );
  }

  /** github.com, and before it the Enterprise host if the setting names one. `problem` says why it could not. */
  get known(): { hosts: Host[]; problem?: string } {
    const written = vscode.workspace.getConfiguration().get<unknown>(HOST_SETTING);
    try {
      const host = typeof written === 'string' && written.trim() ? hostOf(written.trim()) : GITHUB_COM;
      return { hosts: [...new Set([host, GITHUB_COM])] };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { hosts: [GITHUB_COM], problem: error.message };
    }
  }

  knows(host: Host): boolean {
    return this.known.hosts.some(({ web }) => web === host.web);
  }

  /** Of a session and a stored token, the one that the user set up last. */
  async token(host: Host): Promise<string | undefined> {
    if (!this.knows(host)) return undefined;
    const stored = await this.context.secrets.get(tokenKey(host));
    if (stored && !this.context.globalState.get(choiceKey(host))) return stored;
    return (await this.session(host, { silent: true }).catch(() => undefined))?.accessToken ?? stored;
  }

  hasProvider(host: Host): boolean {
    return providerFor(host) !== undefined;
  }

  /** `anew` replaces a session that GitHub no longer accepts. */
  async withSession(host: Host, anew: boolean): Promise<void> {
    await this.session(host, anew ? { forceNewSession: true } : { createIfNone: true });
    await this.context.globalState.update(choiceKey(host), true);
    this.changes.fire();
  }

  /** An empty token removes the stored one. */
  async withToken(host: Host, token: string): Promise<void> {
    await this.context.globalState.update(choiceKey(host), undefined);
    const { secrets } = this.context;
    await (token ? secrets.store(tokenKey(host), token) : secrets.delete(tokenKey(host)));
  }

  private async session(host: Host, options: vscode.AuthenticationGetSessionOptions) {
    const provider = providerFor(host);
    return provider === undefined ? undefined : vscode.authentication.getSession(provider, SCOPES, options);
  }
}
