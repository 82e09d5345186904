export async function timeCli(runCli, timer, { functionName }) {
  const commands = {
    status: ['status'],
    ls: ['ls', 'game@2', 'assets'],
    'ls --recursive': ['ls', 'game@2', '--recursive'],
    'get, one file': ['get', 'game@2', 'etc/table.conf', '-o', '-'],
    'code, function list': ['code', 'game@2', 'game'],
    'code, one function': ['code', 'game@2', 'game', functionName],
    diff: ['diff', 'game-1.tar', 'game-2.tar'],
    search: ['search', '--identifier', functionName],
  };
  for (const [label, args] of Object.entries(commands))
    await timer.timeRepeatedly(`CLI ${label}`, () => runCli(...args));
  await timer.timeOnce('CLI diff --code', () => runCli('diff', 'game@1', 'game@2', '--code'));
  await timer.timeOnce('CLI get --extract', () => runCli('get', 'game@2', '--extract'));
}
