import * as vscode from 'vscode';
import { Blocked } from '../../model/errors';
import type { App } from '../app';
import { inert } from '../inert';
import { showFailure } from '../notices';
import { Cancelled } from '../target';

export interface Choice<Value extends string = string> extends vscode.QuickPickItem {
  value: Value;
}

interface TextQuestion {
  value?: string;
  placeholder?: string;
  optional?: boolean;
  longest?: number;
}

class WentBack extends Error {}

/**
 * Asks a script's questions and remembers the answers. Back and Retry both run the script again from its start, so it
 * must write nothing until it has asked its last question.
 */
export class Interview {
  private readonly answers = new Map<string, string[]>();
  private asked: string[] = [];
  /** This many questions are answered from memory. Later ones are asked, with their last answer filled in. */
  private replayed = 0;

  private constructor(
    private readonly app: App,
    private readonly title: string,
    private readonly script: (ask: Interview) => Promise<void>,
  ) {}

  static start(app: App, title: string, script: (ask: Interview) => Promise<void>): Promise<void> {
    return new Interview(app, title, script).run(0);
  }

  async text(prompt: string, { value = '', placeholder = '', optional, longest }: TextQuestion = {}): Promise<string> {
    const [answer = ''] = await this.step(prompt, ([before = value], keep) => {
      const box = vscode.window.createInputBox();
      Object.assign(box, { prompt: inert(prompt), placeholder, value: before });
      box.onDidChangeValue((typed) => {
        box.validationMessage = undefined;
        keep([typed]);
      });
      return this.show(box, () => {
        const typed = box.value.trim();
        if (typed === '' && !optional) box.validationMessage = 'This needs an answer. Escape cancels.';
        else if (longest && typed.length > longest) box.validationMessage = `Keep it to ${longest} characters.`;
        else return [typed];
        return undefined;
      });
    });
    return answer;
  }

  async pick<Value extends string>(prompt: string, choices: Choice<Value>[]): Promise<Value> {
    const [answer] = await this.choose(prompt, choices, false);
    return answer as Value;
  }

  pickMany(prompt: string, choices: Choice[]): Promise<string[]> {
    return this.choose(prompt, choices, true);
  }

  private choose(prompt: string, choices: Choice[], canSelectMany: boolean): Promise<string[]> {
    return this.step(prompt, (before) => {
      const list = vscode.window.createQuickPick<Choice>();
      Object.assign(list, { placeholder: inert(prompt), canSelectMany, matchOnDescription: true, items: choices });
      const chosen = choices.filter(({ value }) => before.includes(value));
      if (chosen.length > 0) list[canSelectMany ? 'selectedItems' : 'activeItems'] = chosen;
      return this.show(list, () => {
        const values = list.selectedItems.map(({ value }) => value);
        return canSelectMany || values.length > 0 ? values : undefined;
      });
    });
  }

  private async step(
    prompt: string,
    put: (before: string[], keep: (answer: string[]) => void) => Promise<string[]>,
  ): Promise<string[]> {
    const key = `${this.asked.filter((earlier) => earlier === prompt).length} ${prompt}`;
    const before = this.answers.get(key);
    const keep = (answer: string[]) => void this.answers.set(key, answer);
    const answer = before && this.asked.length < this.replayed ? before : await put(before ?? [], keep);
    keep(answer);
    this.asked.push(prompt);
    return answer;
  }

  private show(input: vscode.InputBox | vscode.QuickPick<Choice>, read: () => string[] | undefined): Promise<string[]> {
    const buttons = this.asked.length > 0 ? [vscode.QuickInputButtons.Back] : [];
    Object.assign(input, { title: inert(this.title), ignoreFocusOut: true, buttons });
    return new Promise<string[]>((resolve, reject) => {
      input.onDidAccept(() => {
        const answer = read();
        if (answer) resolve(answer);
      });
      input.onDidTriggerButton(() => {
        reject(new WentBack());
      });
      input.onDidHide(() => {
        reject(new Cancelled());
      });
      input.show();
    }).finally(() => {
      input.dispose();
    });
  }

  private async run(replayed: number): Promise<void> {
    this.replayed = replayed;
    this.asked = [];
    try {
      await this.script(this);
    } catch (error) {
      if (error instanceof WentBack) return this.run(this.asked.length - 1);
      const edit = () => this.run(0);
      const isAboutAnswer = error instanceof Blocked && Object.keys(error.fields).length > 0;
      if (this.answers.size === 0) showFailure(this.app, error);
      else if (isAboutAnswer) showFailure(this.app, error, { Retry: edit });
      else showFailure(this.app, error, { Retry: () => this.run(Infinity), 'Edit Answers': edit });
    }
  }
}
