import * as vscode from 'vscode';
import { shorten } from '../model/words';
import type { Maps, OpenMap } from './maps';

const SCHEME = 'wayfinder-issue';

/** The editor cannot open a web page as a document, so an issue's findings go on a read-only copy of its text. */
export function documentOf(map: OpenMap, handle: string): vscode.Uri {
  if (!map.textOf) return map.uriOf(handle);
  const { effort, route } = map.assessment ?? {};
  const title = shorten(route?.ticket(handle)?.title ?? effort?.title ?? '', 60).replace(/[/\\]/g, ' ');
  const query = [map.location, handle].join(' ');
  return vscode.Uri.from({ scheme: SCHEME, path: `${map.uriOf(handle).path}/${title}.md`, query });
}

export function issueOfDocument({ scheme, query }: vscode.Uri): { map: string; handle: string } | undefined {
  const [map, handle] = query.split(' ');
  return scheme === SCHEME && map && handle ? { map, handle } : undefined;
}

export function provideIssueDocuments(maps: Maps): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    changes,
    maps.onDidChange(({ location }) => {
      for (const { uri } of vscode.workspace.textDocuments)
        if (issueOfDocument(uri)?.map === location) changes.fire(uri);
    }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent(uri) {
        const issue = issueOfDocument(uri);
        return (issue && maps.get(issue.map)?.textOf?.(issue.handle)) ?? '';
      },
    }),
  );
}
