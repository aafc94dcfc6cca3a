import type * as vscode from 'vscode';
import type { Ticket } from '../model/ticket';

const KEY = 'claimTokens';
const MOST = 500;

/** The claims made from this editor, in any of its windows, told from an agent's by their tokens. */
export class MyClaims {
  constructor(private readonly state: vscode.Memento) {}

  tokenFor({ claim }: Ticket): string | undefined {
    return this.state.get<string[]>(KEY, []).find((token) => token === claim?.token);
  }

  async remember(token: string): Promise<void> {
    await this.state.update(KEY, [...this.state.get<string[]>(KEY, []), token].slice(-MOST));
  }
}
