import { alignUp, truncateAtNul } from '../../bytes/binary-fields.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';

const SIGNATURE = '!<arch>\n';
const HEADER_BYTES = 60;
/** Captures the name, uid, gid, mode and size. The modification time is skipped. */
const HEADER_PATTERN = /^(.{16}).{12}([\d ]{6})([\d ]{6})([0-7 ]{8})(\d[\d ]{9})`\n$/s;
const MAX_LONG_NAME_BYTES = 4096;
const DEBIAN_FIRST_MEMBER_NAME = 'debian-binary';
/** The names of the linker's symbol table, which is not added as a member. */
const SYMBOL_TABLE_NAME_PATTERN = /^(\/|\/SYM64\/|__\.SYMDEF.*)$/;

export const arFormat: Format = {
  name: 'ar',
  description: {
    title: 'ar, Debian package',
    category: 'archive',
    supported: 'GNU and BSD long names',
    unsupported: 'The symbol table',
  },
  magics: [defineMagic(SIGNATURE)],
  isScannable: true,
  probe: (_source, head) =>
    head.toString('latin1', SIGNATURE.length, HEADER_BYTES).startsWith(DEBIAN_FIRST_MEMBER_NAME) ? 'deb' : true,
  extract(source, container) {
    let longNameTable = '';
    let offset = SIGNATURE.length;
    while (offset < source.size) {
      const header = source.read(offset, HEADER_BYTES).toString('latin1');
      const [, nameField, uid, gid, mode = '', sizeField] = HEADER_PATTERN.exec(header) ?? [];
      if (nameField === undefined || Number.isNaN(Number(uid) + Number(gid))) {
        if (container.isScanMatch || /^[\0\xff\n]+$/.test(header)) break;
        const status = header.length < HEADER_BYTES ? 'truncated' : 'damaged';
        container.recordError(
          new ExtractionError(status, `The header at byte ${offset} cannot be read, so later members may be missing.`),
        );
        break;
      }
      let name = nameField.trimEnd();
      let size = Number(sizeField);
      let data = source.slice(offset + HEADER_BYTES, size);
      offset += HEADER_BYTES + alignUp(size, 2);
      if (data.size < size)
        container.recordError(new ExtractionError('truncated', `The archive ends inside the member ${name}.`));
      if (name === '//') {
        longNameTable = data.read(0, size).toString('latin1');
        continue;
      }
      // GNU ar stores long names in the `//` member. BSD ar stores each one before the member's data.
      if (/^\/\d+$/.test(name)) {
        const nameOffset = Number(name.slice(1));
        name = longNameTable.slice(nameOffset, nameOffset + MAX_LONG_NAME_BYTES).split(/[\n\0]/, 1)[0] ?? '';
      } else if (/^#1\/\d+$/.test(name)) {
        const nameBytes = Number(name.slice(3));
        name = truncateAtNul(data.read(0, nameBytes)).toString('latin1');
        [data, size] = [data.slice(nameBytes), size - nameBytes];
      }
      if (SYMBOL_TABLE_NAME_PATTERN.test(name)) continue;
      const attributes = { uid: Number(uid), gid: Number(gid), mode: Number.parseInt(mode, 8) || 0 };
      container.addMember(Buffer.from(name, 'latin1'), { type: 'file', source: data, size, ...attributes });
    }
    container.setEndOffset(Math.min(offset, source.size));
  },
};
