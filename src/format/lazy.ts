import type GrayMatter from 'gray-matter';
import type * as Yaml from 'yaml';

// Either of these takes longer to load than a thousand tickets take to read.
export const loadGrayMatter = () => require('gray-matter') as typeof GrayMatter;
export const loadYaml = () => require('yaml') as typeof Yaml;
