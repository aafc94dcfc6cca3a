import * as vscode from 'vscode';
import { findBlockerSpans } from '../format/read/blocker-spans';
import type { Maps } from './maps';
import { targetOfFile } from './target';
import { ticketTooltip } from './tree/tooltips';

function blockersIn(maps: Maps, document: vscode.TextDocument) {
  const { map: location = '', handle = '' } = targetOfFile(maps, document.uri) ?? {};
  const map = maps.get(location);
  const route = map?.assessment?.route;
  const ticket = route?.ticket(handle);
  if (!map || !route || ticket?.lines.blockers === undefined) return [];
  const blockers = ticket.blockedBy.flatMap((declared) => route.ticket(declared) ?? []);
  return findBlockerSpans(document.getText().split(/\r?\n/), ticket.lines.blockers - 1, blockers).map(
    ({ blocker, line, start, end }) => ({
      range: new vscode.Range(line, start, line, end),
      uri: map.uriOf(blocker.handle),
      tooltip: () => ticketTooltip(route, blocker),
    }),
  );
}

/** In a ticket's source, each blocker is a link to its own source, with its title and state on hover. */
export function linkBlockers(maps: Maps): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerDocumentLinkProvider('markdown', {
      provideDocumentLinks: (document) =>
        blockersIn(maps, document).map(({ range, uri }) => new vscode.DocumentLink(range, uri)),
    }),
    vscode.languages.registerHoverProvider('markdown', {
      provideHover(document, position) {
        const found = blockersIn(maps, document).find(({ range }) => range.contains(position));
        return found && new vscode.Hover(found.tooltip(), found.range);
      },
    }),
  );
}
