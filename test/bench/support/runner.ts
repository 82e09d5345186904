export const printResult = (label, text) => console.log(`  ${label.padEnd(34)}${text}`);

/** Runs the parts in `selection`, which is the comma-separated value of `--only`, or all of them if it is empty. */
export async function runParts(partsByName, selection) {
  const partNames = Object.keys(partsByName);
  for (const name of selection ? selection.split(',') : partNames) {
    if (!partNames.includes(name)) throw new Error(`Unknown part "${name}". --only accepts ${partNames.join(', ')}.`);
    console.log(name);
    await partsByName[name]();
  }
}
