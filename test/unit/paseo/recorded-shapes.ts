/**
 * The fields of what a real daemon, 0.5.0-beta.4, was seen to send. A field with `?` was sometimes absent, and a type
 * that is not one of JSON's names another entry.
 */
export const RECORDED_SHAPES = {
  server_info: `status:string serverId:string hostname:string version:string desktopManaged:boolean
    capabilities:object features:object`,
  list_available_providers_response: `providers:provider[] error:null fetchedAt:string requestId:string`,
  provider: `provider:string available:boolean error:null`,
  list_provider_models_response: `provider:string models?:model[] error:null|string fetchedAt:string requestId:string`,
  model: `provider:string id:string label:string isDefault:boolean`,
  fetch_workspaces_response: `requestId:string entries:workspace[] emptyProjects:list pageInfo:pageInfo`,
  pageInfo: `nextCursor:null|string prevCursor:null hasMore:boolean`,
  'workspace.create.response': `requestId:string workspace:null|workspace setupTerminalId:null error:null|string
    errorCode?:string`,
  workspace: `id:string projectId:string projectDisplayName:string projectCustomName:null
    projectCustomIconRevision:null projectRootPath:string workspaceDirectory:string
    worktreeSlug:string projectKind:string workspaceKind:string name:string
    title:null|string pinnedAt:null archivingAt:null status:string
    statusEnteredAt:string activityAt:null diffStat:null|object scripts:list
    gitRuntime:gitRuntime githubRuntime:null|object project?:placement`,
  gitRuntime: `currentBranch:string remoteUrl:null isPaseoOwnedWorktree:boolean isDirty:boolean
    aheadBehind:null|object aheadOfOrigin:null behindOfOrigin:null`,
  placement: `projectKey:string projectName:string workspaceName:string checkout:checkout`,
  checkout: `cwd:string currentBranch:string remoteUrl:null worktreeRoot:string isGit:boolean
    isPaseoOwnedWorktree:boolean mainRepoRoot:string`,
  agent_created: `status:string agentId:string requestId:string agent:agent`,
  agent: `id:string provider:string cwd:string workspaceId:string model:string
    thinkingOptionId:null effectiveThinkingOptionId:null runtimeInfo:object
    createdAt:string updatedAt:string lastUserMessageAt:null|string status:string
    activeTurn?:null|turn capabilities:object currentModeId:null|string
    availableModes:list features?:list pendingPermissions:permission[]
    persistence:object title:string labels:object requiresAttention:boolean
    attentionReason:null|string attentionTimestamp:null|string archivedAt:null|string
    lastError?:string`,
  turn: `turnId:string startedAt:string`,
  fetch_agent_response: `requestId:string agent:agent|null project:null|placement error:null|string`,
  send_agent_message_response: `requestId:string agentId:string accepted:boolean error:null|string`,
  agent_create_failed: `status:string requestId:string error:string errorCode:string`,
  fetch_agents_response: `requestId:string entries:agentEntry[] pageInfo:pageInfo`,
  agentEntry: `agent:agent project:placement`,
  rpc_error: `requestId:string requestType:string error:string code:string`,
  permission: `id:string provider:string name:string kind:string title:string description:string
    input:object actions:list metadata:object`,
};
