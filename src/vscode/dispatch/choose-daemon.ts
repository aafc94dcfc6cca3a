import * as vscode from 'vscode';
import { isDaemonUrl, type PaseoSettings, type ScopeKind } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { listModels, listProjects, listProviders } from '../../runners/paseo/catalogue';
import { DEFAULT_PASEO_URL } from '../../runners/paseo/paseo-runner';
import { PaseoSocket, PaseoUnreachable, shownUrl } from '../../runners/paseo/socket';
import type { App } from '../app';
import { inert } from '../inert';
import { askText, pick } from '../target';
import { passwordKey } from './service';

const TITLE = 'Set Up Dispatch';

export function pickOne<Item extends vscode.QuickPickItem>(placeHolder: string, items: Item[]): Promise<Item> {
  return pick(items, { title: TITLE, placeHolder, ignoreFocusOut: true });
}

export async function askPassword({ context }: App, url: string): Promise<void> {
  const prompt = inert(
    `The password of the Paseo daemon at ${shownUrl(url)}. It is kept in secret storage; leave it empty to remove it.`,
  );
  const password = await askText({ title: TITLE, prompt, password: true });
  await (password ? context.secrets.store(passwordKey(url), password) : context.secrets.delete(passwordKey(url)));
}

export async function connect({ context }: App, url: string): Promise<PaseoSocket> {
  const password = await context.secrets.get(passwordKey(url));
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'Connecting to Paseo' }, () =>
    PaseoSocket.open(url, password),
  );
}

/** Asks until a daemon answers. */
async function findDaemon(app: App, suggested: string): Promise<{ url: string; socket: PaseoSocket }> {
  const validateInput = (typed: string) =>
    isDaemonUrl(typed) ? undefined : `Give an address such as ${DEFAULT_PASEO_URL}`;
  for (let url = suggested, fault = ''; ;) {
    const prompt = inert(`${fault}The address of the Paseo daemon`);
    url = await askText({ title: TITLE, prompt, value: url, validateInput });
    try {
      const socket = await connect(app, url).catch(async (error: unknown) => {
        if (!(error instanceof PaseoUnreachable && error.needsPassword)) throw error;
        await askPassword(app, url);
        return connect(app, url);
      });
      return { url, socket };
    } catch (error) {
      if (!(error instanceof PaseoUnreachable)) throw error;
      fault = `${error.message} Start it, or correct this. `;
    }
  }
}

/** The provider, the model and a remote checkout all come from the daemon's own lists. */
export async function chooseDaemon(
  app: App,
  { whyNoRemoteWorkers }: ScopeKind,
  earlier: PaseoSettings | undefined,
): Promise<PaseoSettings> {
  const { url, socket } = await findDaemon(app, earlier?.url ?? DEFAULT_PASEO_URL);
  try {
    const isHere = ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(url).hostname);
    if (!isHere && whyNoRemoteWorkers !== null)
      throw new Blocked(`${whyNoRemoteWorkers} To use this map, open the project there with Remote-SSH.`);
    const choose = async (what: string, options: { id: string; label?: string | null }[]) => {
      if (options.length === 0) throw new Blocked(`Paseo has no ${what}. Add one there, then try again.`);
      const items = options.map(({ id, label }) => ({
        id,
        label: inert(label ?? id),
        description: label && label !== id ? inert(id) : undefined,
      }));
      return (await pickOne(`Which ${what}?`, items)).id;
    };
    const named = (names: string[]) => names.map((id) => ({ id }));
    const remoteCheckout = isHere
      ? undefined
      : await choose('checkout of this repository', named(await listProjects(socket)));
    const provider = await choose('provider', named(await listProviders(socket)));
    const models = await listModels(socket, provider);
    const model = await choose(
      'model',
      models.toSorted((a, b) => Number(b.isDefault === true) - Number(a.isDefault === true)),
    );
    return { kind: 'paseo', url, provider, model, remoteCheckout };
  } finally {
    socket.close();
  }
}
