import { createCommand, normalizeEntryPath, parseNonNegativeInteger } from '../command.ts';
import { resolveConnection } from '../connection.ts';
import { compareSides, isComparisonComplete } from '../diff/compare.ts';
import { formatComparison } from '../diff/format.ts';
import { resolveSides } from '../diff/sides.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { dimText, printResult, printToStderr, printWarning } from '../terminal.ts';

export const diffCommand = createCommand('diff')
  .description('show the files and functions that changed between two images')
  .argument('<old>', 'the older image: a local file, an import or a release')
  .argument('<new>', 'the newer image: a local file, an import or a release')
  .argument('[paths...]', 'compare only these files, directories or programs')
  .option('-c, --code', 'also show the changed lines of C and of text files')
  .option('--function <name>', 'show only the function with this name or address, with its changed lines')
  .option('-U, --context <lines>', 'the number of unchanged lines around each change', parseNonNegativeInteger, 3)
  .option('--no-analyze', 'do not start or wait for analyses')
  .option('--exit-code', `exit with ${EXIT_CODES.differencesFound} if there are differences`)
  .action(async (oldReference, newReference, paths, options) => {
    const connection = await resolveConnection(options);
    const { access } = await connection.call('getInfo', {});
    const sides = await resolveSides(connection, oldReference, newReference);
    const selectedPaths = paths.map(normalizeEntryPath);
    const includeLines = Boolean(options.code || options.function);
    const comparison = await compareSides(connection, sides, {
      selectedPaths: selectedPaths.includes('') ? [] : selectedPaths,
      functionReference: options.function,
      includeLines,
      contextLineCount: options.context,
      shouldWaitForAnalyses: options.analyze,
      canStartTasks: options.analyze && access === 'full',
    });
    const isComplete = isComparisonComplete(comparison);
    if (!isComplete) process.exitCode = EXIT_CODES.incomplete;
    else if (options.exitCode && comparison.files.length > 0) process.exitCode = EXIT_CODES.differencesFound;
    printResult(options, { ...sides, complete: isComplete, ...comparison }, () =>
      formatComparison(comparison, options.context),
    );
    if (!isComplete) printWarning('The comparison is incomplete and may omit differences. See the lines marked "?".');
    const hasChangedFunctions = comparison.programs.some(({ changed_functions }) => changed_functions.length > 0);
    if (hasChangedFunctions && !options.json && !includeLines)
      printToStderr(dimText('--code shows the changed lines.'));
  });
