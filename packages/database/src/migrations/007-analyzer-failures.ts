export default /* sql */ `
-- One element for each Ghidra analyzer that threw an exception: { analyzer, error }.
alter table inventories add column analyzer_failures jsonb not null default '[]';
`;
