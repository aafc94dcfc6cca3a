import type { Claim, KnownStatus, KnownType, Mode, Status } from '../../model/ticket';
import { fold, isPlaceholder, remembered, withoutDecoration, wordTable } from './vocabulary';

const STATUSES = wordTable<KnownStatus>({
  OPEN:
    'open|opened|reopened|pending|todo|to do|new|ready|backlog|not started|unstarted|unclaimed|unassigned|unblocked|' +
    'unresolved|frontier|ready for agent|ready for human|needs triage|needs info|abierto|abierta|pendiente|aberto|' +
    'aberta|pendente|ouvert|开放|未解决|待处理|待办|未开始|未认领',
  CLAIMED:
    'claimed|assigned|in progress|inprogress|wip|doing|started|active|reclamado|en curso|en progreso|em andamento|' +
    'review ready|ready for review|in review|进行中|已认领|处理中',
  RESOLVED:
    'resolved|closed|done|complete|completed|finished|answered|decided|implemented|shipped|fixed|research complete|' +
    'cerrado|cerrada|resuelto|resuelta|completado|hecho|fechado|fechada|resolvido|resolvida|concluido|concluida|' +
    'resolu|完成|已完成|已解决|已关闭|关闭',
  DEFERRED: 'deferred|postponed|parked|on hold|aplazado|pospuesto|adiado|已推迟|推迟|延期|搁置',
  BLOCKED: 'blocked|bloqueado|bloqueada|阻塞|已阻塞|被阻塞',
  OUT_OF_SCOPE:
    'out of scope|outofscope|ruled out|wontfix|wont fix|won’t fix|wont do|not planned|descoped|dropped|cancelled|' +
    'canceled|abandoned|fuera de alcance|descartado|fora de escopo|范围外|超出范围|已取消',
  SUPERSEDED: 'superseded|superceded|replaced by|duplicate|obsolete|reemplazado|substituido|已取代|已被取代',
});

const TYPES = wordTable<KnownType>({
  DECISION: 'decision|grilling|grill|decisao|决策',
  EVIDENCE: 'evidence|research|investigacion|pesquisa|调研|研究',
  PROTOTYPE: 'prototype|prototipo|原型',
  PREREQUISITE: 'prerequisite|task|tarea|tarefa|任务',
});

/** The longest known phrase that the text starts with, and what follows it. */
function leadingPhrase<T>(folded: string, table: Map<string, T>): { value: T; rest: string } | undefined {
  const text = withoutDecoration(folded);
  const words = (/^[a-z’ \u3040-\ud7ff]{0,60}/.exec(text)?.[0] ?? '').trimEnd().split(' ');
  for (let count = Math.min(words.length, 3); count > 0; count--) {
    const phrase = words.slice(0, count).join(' ');
    const value = table.get(phrase);
    if (value !== undefined) return { value, rest: text.slice(phrase.length) };
  }
  return undefined;
}

const STRUCK = /~~[^~]{1,2000}~~|<(s|del)>[^<]{1,2000}<\/\1>/g;

export function withoutStruck(text: string): string {
  return text.includes('~~') || text.includes('</') ? text.replace(STRUCK, ' ') : text;
}

export interface StatusReading {
  status: Status;
  nonBlocking: boolean;
  /** Nothing but the status, or a remark set off from it. Prose that merely starts with the word is not. */
  clean: boolean;
}

/** What a remark can turn a status into: "closed (out of scope)", "open (claimed by sam)". */
const NARROWS_TO: Partial<Record<KnownStatus, KnownStatus[]>> = {
  RESOLVED: ['OUT_OF_SCOPE', 'SUPERSEDED'],
  OUT_OF_SCOPE: ['SUPERSEDED'],
  OPEN: ['CLAIMED', 'DEFERRED'],
};
const HEDGE = /^ ?(?:\?|ish\b)/;
const ARROW = /^ ?(?:→|->|=>)/;
/** What may follow a remark that is a status, and not the start of a sentence. */
const AFTER_A_STATUS = /^(?:\s*(?:$|[^a-z\s])| (?:by|of|for|in|to)\b)/;

export const readStatus = remembered((written): StatusReading => {
  const lead = leadingPhrase(fold(withoutStruck(written.slice(0, 500))), STATUSES);
  const remark = lead && leadingPhrase(lead.rest.replace(/^\W*as /, ''), STATUSES);
  // "open → resolved" may record a change, or only plan one.
  if (!lead || HEDGE.test(lead.rest) || (remark && ARROW.test(lead.rest))) {
    return { status: 'UNKNOWN', nonBlocking: false, clean: false };
  }
  const narrows = remark && NARROWS_TO[lead.value]?.includes(remark.value) && AFTER_A_STATUS.test(remark.rest);
  const status = narrows ? remark.value : lead.value;
  return {
    status,
    nonBlocking: status === 'DEFERRED' && /^\W*(?:as )?non ?blocking/.test(lead.rest),
    clean: !/^ (?!by\b|on\b|as\b|via\b)[a-z]/.test(lead.rest),
  };
});

/** A label from triage says who may take a ticket, and is often left on it when the work is done. */
export function isTriageLabel(written: string): boolean {
  return /^(?:ready for|needs) /.test(withoutDecoration(fold(written.slice(0, 100))));
}

/** What follows the status word: "gas" in "resolved — gas". */
export function statusRemark(written: string): string {
  const remark = /(?:\s[—–-]\s|[—–(（:,]|\s(?=(?:by|on|until)\s))(.*)$/s.exec(withoutDecoration(written))?.[1] ?? '';
  return remark.replace(/[)）*_]$/, '').trim();
}

export interface TypeReading {
  type?: KnownType;
  word: string;
  mode?: Mode;
}

export const readType = remembered((written): TypeReading => {
  const bare = withoutDecoration(fold(written.slice(0, 500))).replace(/^wayfinder(?:[:/] ?| )/, '');
  const type = leadingPhrase(bare.replace(/^(?:afk|hitl)\W+/, ''), TYPES)?.value;
  const word = /^(?:wayfinder[:/-] ?)?([^\s,;()|*`"'\]]{0,40})/i.exec(withoutDecoration(written))?.[1] ?? '';
  return { type, word, mode: readMode(written) };
});

/** Where both are named, a person is needed for part of it. */
export const readMode = remembered((written): Mode | undefined => {
  const words = fold(written.slice(0, 500));
  if (/\bhitl\b|\b(?:not|non) afk\b/.test(words)) return 'HITL';
  return /\bafk\b/.test(words) ? 'AFK' : undefined;
});

const NOBODY =
  /^(?:none|nobody|no one|no|null|nil|false|unclaimed|unassigned|not (?:yet )?(?:claimed|assigned)|released|tbd|sin asignar|nadie|ninguem|未认领)(?: yet)?\W*$/;
const NOBODY_WITH_REMARK = /^(?:none|nobody|unclaimed|unassigned)(?: [(—–-]|[,;.] )/;
const TIME = /\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/g;

export const isNobody = remembered((written) => {
  const words = withoutDecoration(fold(withoutStruck(written.slice(0, 500))));
  if (words === '' || NOBODY.test(words) || NOBODY_WITH_REMARK.test(words)) return true;
  return isPlaceholder(written) && !/^\[[^\]]+\]$/.test(written);
});

export function findTime(written: string): { time: string; start: number; end: number } | undefined {
  const match = [...written.matchAll(TIME)].at(-1);
  if (!match || Number.isNaN(Date.parse(match[0]))) return undefined;
  return { time: match[0], start: match.index, end: match.index + match[0].length };
}

/** `<owner> <ISO time> <token>`, of which only the owner is needed. */
export function readClaim(written: string): Claim | undefined {
  if (isNobody(written)) return undefined;
  const found = findTime(written);
  if (!found) return { owner: written };
  const owner = written.slice(0, found.start).replace(/(?:[\s,(@—–]| at | on ){1,4}$/, '') || 'someone';
  // A formatter may have escaped the name, or run the next line, with a key of its own, on to this one.
  const token = /^ ([\w-]{6,})(?:$| \S[^:]{0,30}:)/.exec(written.slice(found.end))?.[1];
  return { owner: owner.replace(/\\([*_])/g, '$1'), time: found.time, token };
}

export function formatClaim({ owner, time, token }: Required<Claim>): string {
  return `${owner} ${time} ${token}`;
}
