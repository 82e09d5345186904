import { expect, test } from 'vitest';
import { formatNameFile, parseNameFile } from '../src/index.ts';

const NAMES = [
  { address: '101139', name: 'tick' },
  { address: 'ffffffff81000000', name: 'map<a,b>' },
];
const FUNCTION_TABLE_CSV = [
  '"Name","Location","Function Signature","Function Size"',
  '"tick","00101139","int tick(int a\\, int b)","12"',
  '"FUN_00101200","00101200","undefined FUN_00101200(void)","4"',
  '"map<a\\,b>","ffffffff81000000","void map(void)","9"',
].join('\n');

test('formatted names have the three fields of ImportSymbolsScript and round-trip through the parser', () => {
  expect(formatNameFile([{ address: '1000', name: 'new game\nx' }])).toBe('new_game_x 0x1000 f\n');
  expect(parseNameFile(formatNameFile(NAMES))).toEqual(NAMES);
});

test.each(
  Object.entries({
    "Ghidra's function table": FUNCTION_TABLE_CSV,
    'a table saved on Windows': `\uFEFF${FUNCTION_TABLE_CSV.replaceAll('\n', '\r\n')}`,
    'a spreadsheet with a title':
      '\uFEFFMy names;;\n\nAddress;Name;Note\n0x101139; tick ;\n;;\nFFFFFFFF81000000;map<a,b>;"a;b"\n',
    'a symbol table':
      'Name\tLocation\tType\ntick\tram:00101139\tFunction\nx\t00104000\tData Label\nputs\tExternal[?]\tExternal Function\nmap<a,b>\tffffffff81000000\tFunction',
    ExportFunctionInfoScript: JSON.stringify(
      NAMES.map(({ name, address }) => ({ name, entry: address.padStart(8, '0') })),
    ),
    'hand-written lines': '# mine\n\n  tick   101139\nscore 0x104000 l\nmap<a,b>\t0xffffffff81000000 f',
  }),
)('names are read from %s', (_format, fileText) => {
  expect(parseNameFile(fileText)).toEqual(NAMES);
});

test.each([
  ['Name,Location\ntick,1.01E+05', /Line 2: "1.01E\+05" is not a hexadecimal address/],
  ['tick 0x10 f\nnew game 0x20 f', /Line 2 does not have the form/],
  ['[{"name": "tick"}]', /Item 1 must have the string properties "name" and "entry"/],
  ['[{"name": ', /not valid JSON/],
  [String(Buffer.from('caf\xe9 0x10 f', 'latin1')), /Line 1: .* save the file as UTF-8/],
  ['Name,Location\ntick,10\nTotal,', /Line 3 has no address/],
  ['Name,Function Size\ntick,12', /no Location column/],
  ['Name,Location\n,10', /contains no function names/],
  ['', /contains no function names/],
  ['tick 0x10 f\ntock\0 0x20 f', /Line 2 contains NUL/],
  ['Name,Location\ntick,10\n\ud800,20', /Line 3 contains NUL or an unpaired surrogate/],
  ['[{"name": "tick", "entry": "10"}, {"name": "a\\u0000", "entry": "20"}]', /Item 2 contains NUL/],
  ['[{"name": "\\udc00", "entry": "10"}]', /Item 1 contains NUL or an unpaired surrogate/],
])('%j is rejected with a message that names the cause', (fileText, message) => {
  expect(() => parseNameFile(fileText)).toThrow(message);
});
