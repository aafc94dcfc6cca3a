import type * as vscode from 'vscode';
import { parseIssueUrl } from '../../trackers/github/address';
import { isFailure } from '../../trackers/github/errors';
import type { Maps } from '../maps';
import type { EditorTracker } from '../trackers';
import { GitHubMaps } from './github-maps';
import { repositoryRows } from './repository-rows';
import { GitHubService } from './service';

const account = () => import('./account-commands');
const listing = () => import('./map-commands');

export function githubTracker(
  context: vscode.ExtensionContext,
  maps: Maps,
  log: vscode.LogOutputChannel,
): EditorTracker {
  const github = new GitHubService(context);
  const githubMaps = new GitHubMaps(context, github, maps, log);
  const parts = { github, githubMaps, maps };
  return {
    kind: 'github',
    owns: (location) => parseIssueUrl(location) !== undefined,
    homes: async () => (await import('./homes')).githubHomes(parts),
    source: async () => (await import('./source')).githubSource(github),
    commands: {
      signIn: async (target) => (await account()).signIn(parts, target),
      setToken: async (target) => (await account()).setToken(parts, target),
      setHost: async () => (await account()).setHost(),
      revokeAccess: async () => (await account()).revokeAccess(parts),
      openMapByUrl: async () => (await listing()).openByUrl(parts),
      openClosedMap: async () => (await listing()).openClosed(parts),
      removeMap: async (target) => (await listing()).removeMap(parts, target),
      chooseRepository: async (target) => (await listing()).chooseRepository(parts, target),
      addToMap: async (target) => (await listing()).addToMap(parts, target),
    },
    rows: () => repositoryRows(parts),
    remediesFor: (error) => (isFailure(error, 'signed-out') ? { 'Sign In': 'wayfinder.signIn' } : undefined),
    polling: githubMaps,
  };
}
