/** What a daemon has to offer. */
import { z } from 'zod';
import { Blocked } from '../../model/errors';
import { failure } from './records';
import type { PaseoSocket } from './socket';

export async function listProviders(socket: PaseoSocket): Promise<string[]> {
  const schema = z.object({ providers: z.array(z.object({ provider: z.string(), available: z.boolean() })) });
  const { providers } = await socket.read('list_available_providers_request', {}, schema);
  return providers.filter(({ available }) => available).map(({ provider }) => provider);
}

export async function listModels(socket: PaseoSocket, provider: string) {
  const model = z.object({
    id: z.string(),
    label: z.string().nullish(),
    isDefault: z.boolean().nullish(),
    aliases: z.array(z.string()).nullish(),
  });
  const schema = z.object({ models: z.array(model).nullish(), ...failure });
  const { models, error } = await socket.read('list_provider_models_request', { provider }, schema);
  if (!models || error) throw new Blocked(`Paseo has no models for ${provider}: ${error ?? 'it listed none'}`);
  return models;
}

export async function listProjects(socket: PaseoSocket): Promise<string[]> {
  const schema = z.object({ projects: z.array(z.object({ projectRootPath: z.string(), projectKind: z.string() })) });
  const { projects } = await socket.read('project.list.request', {}, schema);
  return projects.filter(({ projectKind }) => projectKind === 'git').map(({ projectRootPath }) => projectRootPath);
}
