import * as vscode from 'vscode';

const EVERY_MS = 60_000;
/** Switching between windows must not spend the rate limit. */
const SHORTEST_GAP_MS = 10_000;

/** Runs `poll` about once a minute while anything holds it, and whenever the window gains the focus. */
export class Poller implements vscode.Disposable {
  private readonly holds = new Set<object>();
  private readonly focus: vscode.Disposable;
  private readonly timer: NodeJS.Timeout;
  private lastRun = Date.now();

  constructor(private readonly poll: () => Promise<void>) {
    let wasFocused = vscode.window.state.focused;
    this.focus = vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && !wasFocused) this.run();
      wasFocused = focused;
    });
    this.timer = setInterval(() => {
      if (this.holds.size > 0) this.run();
    }, EVERY_MS);
  }

  hold(): vscode.Disposable {
    const hold = {};
    if (this.holds.size === 0) this.run();
    this.holds.add(hold);
    return { dispose: () => this.holds.delete(hold) };
  }

  dispose(): void {
    clearInterval(this.timer);
    this.focus.dispose();
  }

  private run(): void {
    if (Date.now() - this.lastRun < SHORTEST_GAP_MS) return;
    this.lastRun = Date.now();
    void this.poll();
  }
}
