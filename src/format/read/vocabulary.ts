/** The words that people and agents use for fields and sections, in the languages seen in real maps. */

const FIELD_WORDS = {
  id: 'id',
  title: 'title|titulo|标题',
  type: 'type|ticket type|wayfinder type|kind|tipo|类型',
  mode: 'mode|modo|模式',
  status: 'status|state|ticket status|estado|situacao|statut|状态',
  labels: 'label|labels|tag|tags|etiquetas|标签',
  claim: 'claim',
  assignee:
    'assignee|assignees|assigned|assigned to|claimed|claimed by|claimant|asignado|asignado a|responsavel|认领|认领人|负责人',
  claimedAt: 'claimed at|claimed on',
  blockedBy:
    'blocked by|blocked on|blocker|blockers|bloqueado por|bloqueada por|bloque par|阻塞于|被阻塞于|被阻塞|阻塞',
  dependsOn:
    'depends on|depends|dependency|dependencies|deps|requires|blocked|waiting on|waiting for|waits on|waits for|' +
    'depende de|依赖|依赖于|前置',
  /** As often about things as about tickets, so only the tickets that it names count. */
  needs: 'needs|after|prerequisite|prerequisites|prereqs',
  blocks: 'blocks|blocking|bloquea|bloquea a|bloqueia',
  supersededBy: 'superseded by|replaced by',
  disposition: 'disposition|state reason',
  answer: 'resolution|answer|resolucion|respuesta|resolucao|resposta|答案',
  gate: 'gate',
  stillHolds: 'still holds despite',
  decidedBy: 'decided by',
  approvedRoute: 'approved route',
  updated: 'updated|last updated',
  acceptor: 'product acceptor|acceptor',
  scope: 'scope|in scope|alcance|escopo|范围',
  acceptance: 'acceptance|acceptance criteria|acceptance boundary|aceptacion|aceitacao|验收',
  parent: 'map|parent|parent map|part of',
  /** Not read, but they end the field before them on a shared line. */
  other: 'created|date|owner|map handle|priority|size|effort|author|phase|unblocks|related',
} as const;
export type FieldName = keyof typeof FIELD_WORDS;

const SECTION_WORDS = {
  question: 'question|questions|the question|pregunta|pergunta|问题',
  answer:
    'answer|answers|answered|final answer|resolution|resolved|resolucion|respuesta|resolucao|resposta|答案|结论|决议|解决方案',
  proposal: 'proposed resolution',
  rationale: 'rationale and sources|rationale',
  constraints: 'constraints and dependency effects',
  followUps: 'follow ups to settle',
  ruledOut: 'ruled out',
  reason: 'why blocked|why deferred|why superseded',
  comments: 'comments|comentarios|评论',
  history: 'earlier|rejected proposal',
  blockedBy: 'blocked by|blocked on|blockers|depends on|bloqueado por|depende de|阻塞于',
  dependencies: 'dependencies|prerequisites|waiting on|waiting for|依赖',
  status: 'status|estado|状态',
  type: 'type|tipo|类型',
  parent: 'parent|parent map',
  destination: 'destination|destino|目的地|目标|终点',
  authority: 'authority and persistence|authority',
  notes: 'notes|notas|备注|笔记',
  decisions:
    'decisions so far|decisions|decisiones hasta ahora|decisiones|decisoes ate agora|decisoes|已有决策|已做决策|目前的决策|迄今的决定',
  fog: 'not yet specified|fog|fog of war|aun no especificado|ainda nao especificado|niebla|尚未明确|尚未确定|迷雾',
  outOfScope:
    'out of scope|fuera de alcance|fuera del alcance|fora de escopo|fora do escopo|范围之外|范围外|不在范围内',
  handoff: 'handoff',
  chartPlan: 'chart plan',
} as const;
export type SectionName = keyof typeof SECTION_WORDS;

/** Sections that keep their meaning whatever follows the name. "Resolution criteria" is not among them. */
const ANY_SUFFIX =
  /^(?:answered|earlier|destination|decisions so far|not yet specified|out of scope|notes|resolution(?=.* (?:summary|decisions?|findings|outcome)$))(?= )/;

export function wordTable<Name extends string>(words: Record<Name, string>): Map<string, Name> {
  const table = new Map<string, Name>();
  for (const name in words) for (const word of words[name].split('|')) table.set(word, name);
  return table;
}

/** Lower case, with no accents or emphasis, and with one space for each gap between words. */
export function fold(text: string): string {
  let lower = text.toLowerCase();
  if (/[^ -~]/.test(lower)) {
    lower = lower
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]|[\u200b-\u200d]|\ufe0f|\ufeff/g, '')
      .replace(/[\u2010\u2011]/g, '-');
  }
  return lower
    .replace(/[*`"']/g, '')
    .replace(/(?<=\w)-(?=[a-z])|[\s_]+/g, ' ')
    .trim();
}

/** Emoji, check boxes and punctuation before the first word. */
export const DECORATION = /^(?:\[[ xX]\]|:[a-z_ ]+:(?= )|[^0-9A-Za-z\u00c0-\u1fff\u3040-\ud7ff])*/;

export function withoutDecoration(text: string): string {
  return text.replace(DECORATION, '');
}

/** The same few keys and values recur in every ticket of a map, so each is worked out once. */
export function remembered<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    const value = known.get(text);
    if (value !== undefined || known.has(text)) return value as T;
    const computed = compute(text);
    if (known.size >= 2000) known.clear();
    if (text.length < 200) known.set(text, computed);
    return computed;
  };
}

const FIELDS = wordTable(FIELD_WORDS);
const SECTIONS = wordTable(SECTION_WORDS);

export const fieldNamed = remembered((key) => {
  const words = withoutDecoration(fold(key.replace(/([a-z])([A-Z])/g, '$1 $2')));
  return FIELDS.get(words.replace(/ ?\([^()]*\)$/, ''));
});

export const sectionNamed = remembered((heading) => {
  const words = withoutDecoration(fold(heading.slice(0, 200))).replace(/^\d{1,2}[.)] /, '');
  const [beforeSuffix = ''] = words.split(/[^a-z \u3040-\ud7ff]/, 1);
  return SECTIONS.get(beforeSuffix.trim()) ?? SECTIONS.get(ANY_SUFFIX.exec(words)?.[0] ?? '');
});

const NOTHING =
  /^(?:none|nothing|n\/a|empty|ningun[oa]|nenhuma?|nada|无|暂无|没有)(?: (?:yet|so far|for now|aun|todavia|ainda|por ahora))?$/;
/** A quick way out for most text: no word for "nothing" starts like this. */
const STARTS_AS_CONTENT = /^(?!non|not|n\/|emp|nin|nen|nad)[a-z]{3}/i;
const BRACKETED = /^(?:\(.*\)|\[.*\]|<[^>]*>|【.*】)$/s;

/** Just "none" or "nothing", however it is dressed. */
export function saysNothing(text: string): boolean {
  return text.length < 60 && NOTHING.test(withoutDecoration(fold(text)).replace(/[\s.。!)\]]+$/, ''));
}

const FOG = '(?:fog|fog of war|unknowns?|open questions?|items?|patches)';
const LEFT =
  '(?:left|remains?|remaining|further|else|more|outstanding|here|now|at present|at the moment|for now|currently)';
const SAYS_NO_FOG = new RegExp(
  `^(?:(?:currently|now|this section is|section) )*(?:no (?:\\w+ ){0,3}fog\\b|(?:当前|目前|暂)?(?:无|没有)迷?雾|(?:empty|none|nothing|cleared|all clear|no (?:\\w+ )?${FOG})` +
    `(?: is)?(?: ${LEFT}){0,3}(?: (?:to specify|unspecified|in the fog))?\\s*(?:$|[.!;:(—–]| - |, and )|` +
    `(?:the|all|all the) (?:\\w+ )?${FOG} (?:(?:has|have|is|are|now|been|all|fully) )+(?:cleared|lifted|gone|graduated|resolved|ticketed)\\b)`,
);

/** "Empty. Everything became a ticket", but not "Empty shelves: what the till shows then". */
export function saysThereIsNoFog(text: string): boolean {
  return SAYS_NO_FOG.test(withoutDecoration(fold(text.slice(0, 200))));
}

/** Text that stands in for content: wholly in brackets, a bare dash, or "none". */
export function isPlaceholder(text: string): boolean {
  if (text.length > 2000 || STARTS_AS_CONTENT.test(text)) return false;
  const bare = fold(text).replace(/[.。]$/, '');
  if (/^[-—–~…. ]*$/.test(bare) || saysNothing(text)) return true;
  return BRACKETED.test(bare) && !/^<\w+:/.test(bare) && closesOnlyAtEnd(bare);
}

function closesOnlyAtEnd(bracketed: string): boolean {
  let depth = 0;
  for (let at = 0; at < bracketed.length - 1; at++) {
    if ('([<【'.includes(bracketed.charAt(at))) depth++;
    else if (')]>】'.includes(bracketed.charAt(at)) && --depth === 0) return false;
  }
  return true;
}
