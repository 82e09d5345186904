import { type Import, uploadOptionsSchema } from '@firmstack/api';
import { createCommand } from '../command.ts';
import { resolveConnection } from '../connection.ts';
import { createBadInputError } from '../errors.ts';
import { reportImports, setExitCodeFromImports } from '../import-report.ts';
import { listLocalFiles } from '../local-files.ts';
import { waitForImports } from '../polling.ts';

export const importCommand = createCommand('import')
  .description('upload files or directories; run it again to resume an interrupted upload')
  .argument('<paths...>', 'files or directories; each file becomes one import')
  .option('--product <name>', 'the product name')
  .option('--version <version>', 'the product version; all files become parts of that release')
  .option('--partial', 'the upload is an update that contains only the changed files')
  .option(
    '--analyze <globs>',
    'the programs to decompile: all (the default), none, or path globs',
    (glob, previousGlobs?: string) => (previousGlobs ? `${previousGlobs},${glob}` : glob),
  )
  .option('--media', 'generate previews of images, audio and video')
  .option('--language <id>', 'analyze as a raw image in this Ghidra language, such as ARM:LE:32:Cortex')
  .option('--base-address <hex>', 'the load address of a raw image')
  .option('--again', 'create new imports even for files that this command already uploaded')
  .option('-w, --wait', 'wait until the imports finish')
  .action(async (paths, flags) => {
    const { product, version, partial, analyze, media, language, baseAddress } = flags;
    const uploadOptions = { product, version, partial, analyze, media, language, base_address: baseAddress };
    const [validationIssue] = uploadOptionsSchema.safeParse(uploadOptions).error?.issues ?? [];
    if (validationIssue)
      throw createBadInputError(`--${String(validationIssue.path[0]).replace('_', '-')}: ${validationIssue.message}.`);
    const files = await listLocalFiles(paths);
    const connection = await resolveConnection(flags);
    // An upload retries for minutes while the gateway is unreachable. This request fails immediately instead.
    await connection.call('getInfo', {});

    const { uploadFile } = await import('../upload.ts');
    let imports: Import[] = [];
    for (const [index, file] of files.entries()) {
      const positionLabel = files.length > 1 ? `${index + 1}/${files.length}` : undefined;
      imports.push(await uploadFile(connection, file, { uploadOptions, forceNewUpload: flags.again, positionLabel }));
    }
    if (flags.wait) {
      imports = await waitForImports(connection, imports);
      setExitCodeFromImports(imports);
    }
    reportImports(flags, imports);
  });
