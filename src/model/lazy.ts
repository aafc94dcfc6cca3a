import type * as Crypto from 'node:crypto';

/** Loading node:crypto takes a noticeable part of an assessment, and most maps never need a digest. */
export const loadCrypto = () => require('node:crypto') as typeof Crypto;
