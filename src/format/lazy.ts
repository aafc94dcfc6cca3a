import type * as Decoder from '@exodus/bytes/encoding-lite.js';
import type GrayMatter from 'gray-matter';
import type * as Yaml from 'yaml';

// Reading a usual map needs none of these, and each takes longer to load than that map takes to read.
export const loadDecoder = () => require('@exodus/bytes/encoding-lite.js') as typeof Decoder;
export const loadGrayMatter = () => require('gray-matter') as typeof GrayMatter;
export const loadYaml = () => require('yaml') as typeof Yaml;
