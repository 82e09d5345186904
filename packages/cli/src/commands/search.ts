import { Option } from '@commander-js/extra-typings';
import { MAX_PAGE_SIZE, type RouteInput, type RouteOutput, type SearchHit } from '@firmstack/api';
import { SEARCH_KINDS } from '@firmstack/model/search';
import { createCommand, parseNonNegativeInteger } from '../command.ts';
import { type Connection, resolveConnection } from '../connection.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { applyStyle, dimText, formatCount, type Line, printResult, printToStderr, printWarning } from '../terminal.ts';

export const searchCommand = createCommand('search')
  .description('find paths, names, strings and code across releases')
  .argument('<text>')
  .addOption(new Option('-e, --regex', 'treat the text as a regular expression').conflicts('identifier'))
  .option('-w, --identifier', 'match complete identifiers only')
  .addOption(new Option('--kind <kind>', 'search only this kind of content').choices(SEARCH_KINDS))
  .option('--product <name>', 'search only this product')
  .option('--version <version>', 'search only this version')
  .option('-n, --limit <count>', 'the maximum number of matches, or 0 for no limit', parseNonNegativeInteger, 100)
  .action(async (text, options) => {
    const { kind, product, version } = options;
    const mode = options.regex ? 'regex' : options.identifier ? 'identifier' : 'substring';
    const query = { q: text, mode, kind, product, version } as const;
    const result = await fetchHits(await resolveConnection(options), query, options.limit || Infinity);
    if (result.items.length === 0) process.exitCode = EXIT_CODES.notFound;
    printResult(options, result, ({ items }) => items.map(formatHit));
    if (result.items.length === 0) printToStderr('No matches.');
    if (result.more) printToStderr(dimText('There may be more matches. Use --limit 0 to show all.'));
    const unindexedSummary = formatUnindexedCounts(result.not_indexed);
    if (unindexedSummary) printWarning(`Not searched: ${unindexedSummary}.`);
  });

async function fetchHits(connection: Connection, query: RouteInput<'search'>, maxHitCount: number) {
  const hits: SearchHit[] = [];
  for (let cursor: string | undefined; ;) {
    const limit = Math.min(MAX_PAGE_SIZE, maxHitCount - hits.length);
    const page = await connection.call('search', { ...query, cursor, limit });
    hits.push(...page.items);
    if (!page.next || hits.length >= maxHitCount)
      return { items: hits, more: page.next !== null, not_indexed: page.not_indexed };
    cursor = page.next;
  }
}

function formatHit({ kind, excerpt, line, function: matchedFunction, used_by }: SearchHit): Line {
  const [location, ...otherLocations] = used_by;
  const release =
    location?.product && location.version ? `${location.product}@${location.version}` : location?.import_name;
  const releaseLabel = `${release ?? ''}${otherLocations.length > 0 ? ` +${otherLocations.length}` : ''}`;
  const prefixSpans = [dimText(kind.padEnd(8)), applyStyle('magenta', releaseLabel), '  '];
  const excerptSpans = [excerpt.before.trimStart(), applyStyle(['red', 'bold'], excerpt.match), excerpt.after];
  if (!matchedFunction) return [...prefixSpans, ...excerptSpans];
  const functionLabel = applyStyle('cyan', line === null ? matchedFunction.name : `${matchedFunction.name}:${line}`);
  return [...prefixSpans, location?.path ? `${location.path}  ` : '', functionLabel, '  ', ...excerptSpans];
}

function formatUnindexedCounts(counts: RouteOutput<'search'>['not_indexed']): string {
  const phrases = [
    counts.imports > 0 && `${formatCount(counts.imports, 'import')} not extracted`,
    counts.programs_pending > 0 && `${formatCount(counts.programs_pending, 'program')} awaiting analysis`,
    counts.programs_not_analysed > 0 && `${formatCount(counts.programs_not_analysed, 'program')} not analyzed`,
    counts.functions > 0 && `${formatCount(counts.functions, 'function')} not decompiled`,
    counts.entries > 0 && formatCount(counts.entries, 'unreadable entry'),
  ];
  return phrases.filter(Boolean).join(', ');
}
