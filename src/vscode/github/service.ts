import * as vscode from 'vscode';
import { Blocked } from '../../model/errors';
import type { Grants } from '../../trackers/github/grants';
import type { Host } from '../../trackers/github/address';
import { GitHubClient, type GitHubAccess } from '../../trackers/github/client';
import { inert } from '../inert';
import { requireTrust } from '../write-guard';
import { SignIn, siteOf } from './sign-in';

interface Repository {
  id: string;
  name: string;
}

/** Gives the window its GitHub clients. Each host has one client, so that pacing and a rate limit's pause cover all its users. */
export class GitHubService {
  readonly signIn: SignIn;
  private readonly clients = new Map<string, GitHubClient>();
  private readonly questions = new Map<string, Promise<boolean>>();

  constructor(private readonly context: vscode.ExtensionContext) {
    this.signIn = new SignIn(context);
  }

  /** It never prompts for a sign-in. With `ask: false` it does not for a grant either, and the write is `Blocked`. */
  accessFor(host: Host, checkout: string, { ask }: { ask: boolean }): GitHubAccess {
    const client = this.clients.get(host.web) ?? new GitHubClient({ host, token: () => this.signIn.token(host) });
    this.clients.set(host.web, client);
    return { client, checkout, requireGrant: (repository) => this.requireGrant(host, repository, ask) };
  }

  async grants(): Promise<Grants> {
    const { Grants } = await import('../../trackers/github/grants');
    return new Grants(this.context.globalStorageUri.fsPath);
  }

  private async requireGrant(host: Host, repository: Repository, ask: boolean): Promise<void> {
    requireTrust();
    if (await (await this.grants()).has({ host: host.web, id: repository.id })) return;
    if (ask) {
      const key = `${host.web} ${repository.id}`;
      const question = this.questions.get(key) ?? this.ask(host, repository).finally(() => this.questions.delete(key));
      this.questions.set(key, question);
      if (await question) return;
    }
    throw new Blocked(`You have not allowed Wayfinder to write to ${repository.name}.`);
  }

  private async ask(host: Host, { id, name }: Repository): Promise<boolean> {
    const detail =
      `It will create, edit, label, assign, comment on and close issues on ${siteOf(host)}, in your name. ` +
      'This holds in every window until you run Revoke GitHub Access.';
    const question = inert(`Allow Wayfinder to write to ${name}?`);
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Allow'))) return false;
    await (await this.grants()).grant({ host: host.web, id, name });
    return true;
  }
}
