import { hashBlake3 } from '@firmstack/model';

/** Thumb code: `movs r0, #42; bx lr`, then zeros. */
export const RAW_IMAGE = Buffer.concat([Buffer.from('2a207047', 'hex'), Buffer.alloc(60)]);
export const RAW_IMAGE_OPTIONS = { language: 'ARM:LE:32:Cortex', base_address: '0x8000' };

/** Returns the analysis id of the import's program at `path`, and the address of its function `answer`. */
export async function findAnswerFunction(stack, importId, path = 'app') {
  const { analysis_id: id } = (await stack.listItems('listPrograms', { id: importId })).find(
    (program) => program.path === path,
  );
  const { address } = (await stack.listItems('listFunctions', { id })).find(
    ({ original_name }) => original_name === 'answer',
  );
  return { id, address };
}

/** Sets an analysis's profile in the catalog and in its root record, to simulate an earlier version of Ghidra. */
export async function setAnalysisProfile(stack, id, profile) {
  const archive = await stack.openArchive();
  const root = await archive.findRoot('analysis', id);
  await archive
    .createWriter()
    .commit({ ...root, record: { ...root.record, profile } }, (trx) =>
      trx.updateTable('analyses').set({ profile }).where('id', '=', id).execute(),
    );
}

/** Returns an import's files and programs as the API serves them. The GZF hash changes if Ghidra runs again. */
export async function readImportContents(stack, id) {
  const programs = [];
  for (const { path, state, analysis_id } of await stack.listItems('listPrograms', { id })) {
    const analysis = state === 'completed' && {
      profile: (await stack.call('getAnalysis', { id: analysis_id })).profile,
      gzfHash: hashBlake3(await stack.downloadBytes('getGzf', { id: analysis_id })),
      source: String(await stack.downloadBytes('getSource', { id: analysis_id })),
      functions: await stack.listItems('listFunctions', { id: analysis_id }),
    };
    programs.push({ path, state, analysis_id, analysis });
  }
  return {
    originalHash: hashBlake3(await stack.downloadBytes('getOriginal', { id })),
    files: await stack.listItems('listFiles', { id }),
    programs: programs.toSorted((a, b) => a.path.localeCompare(b.path)),
  };
}

export const listFunctionNames = (stack) => stack.query('select * from function_names order by program, address');
