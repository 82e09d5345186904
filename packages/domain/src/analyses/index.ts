export { getAnalysisDetail, getFinishedAnalysis, getProgramName } from './analyses.ts';
export { getFunctionDetail } from './function-records.ts';
export { findCurrentProfile, registerProfile } from './profiles.ts';
export { listPrograms } from './programs.ts';
export { generateSourceCode } from './source-code.ts';
export { requestAnalysisUpgrades } from './upgrades.ts';
