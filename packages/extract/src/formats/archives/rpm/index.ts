import { encodeBytes } from '@firmstack/model';
import { alignUp } from '../../../bytes/binary-fields.ts';
import { defineMagic, type Format } from '../../../format.ts';
import type { HeaderFields } from '../../../metadata.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { HEADER_MAGIC, RpmHeader } from './header.ts';

const LEAD_BYTES = 96;
/** Signature tags with the combined size of the metadata header and the payload, as a 32-bit or 64-bit integer. */
const [SIZE_TAG, LONG_SIZE_TAG] = [1000, 270];
const EPOCH_TAG = 1003;
const FILE_TAGS = { directoryIndexes: 1116, names: 1117, directories: 1118, capabilities: 5010 };
// biome-ignore format: a table
const TEXT_TAGS = {
  name: 1000, version: 1001, release: 1002, vendor: 1011, architecture: 1022, requires: 1049,
  pre_install: 1023, pre_install_interpreter: 1085, post_install: 1024, post_install_interpreter: 1086,
  pre_uninstall: 1025, pre_uninstall_interpreter: 1087, post_uninstall: 1026, post_uninstall_interpreter: 1088,
  pre_transaction: 1151, pre_transaction_interpreter: 1153, post_transaction: 1152, post_transaction_interpreter: 1154,
  verify_script: 1079, trigger_scripts: 1065, file_trigger_scripts: 5066, transaction_file_trigger_scripts: 5076,
};

/** An RPM file consists of a lead, a signature header, a metadata header and a compressed cpio payload. */
export const rpmFormat: Format = {
  name: 'rpm',
  description: {
    title: 'RPM',
    category: 'archive',
    supported: 'The cpio payload and the metadata header',
    unsupported: 'Signatures are not verified',
  },
  magics: [defineMagic([0xed, 0xab, 0xee, 0xdb])],
  isScannable: true,
  probe: (_source, head) => head.readUInt32BE(LEAD_BYTES) === HEADER_MAGIC,
  extract(source, container) {
    const signatureHeader = new RpmHeader(source, LEAD_BYTES);
    const metadataOffset = alignUp(signatureHeader.endOffset, 8);
    const [sizeBytes] = [...signatureHeader.getNumbers(LONG_SIZE_TAG), ...signatureHeader.getNumbers(SIZE_TAG)];
    const endOffset = sizeBytes === undefined ? source.size : metadataOffset + sizeBytes;
    setDeclaredLength(source, container, endOffset);
    const metadata = new RpmHeader(source, metadataOffset);
    container.addWrappedSource(source.slice(0, endOffset).slice(metadata.endOffset));
    for (const [field, tag] of Object.entries(TEXT_TAGS)) {
      const lines = metadata.getStrings(tag);
      if (lines.length > 0) container.addHeader('rpm', { [field]: Buffer.from(lines.join('\n'), 'latin1') });
    }
    container.addHeader('rpm', { epoch: metadata.getNumbers(EPOCH_TAG)[0] });
    container.addHeader('rpm.capabilities', listCapabilities(metadata));
  },
};

/** Returns the file capabilities by path. They are stored as text in the metadata header, not in the payload. */
function listCapabilities(metadata: RpmHeader): HeaderFields {
  const [directories, names] = [metadata.getStrings(FILE_TAGS.directories), metadata.getStrings(FILE_TAGS.names)];
  const directoryIndexes = metadata.getNumbers(FILE_TAGS.directoryIndexes);
  const getPath = (index: number) => `${directories[directoryIndexes[index] ?? -1] ?? ''}${names[index] ?? index}`;
  return Object.fromEntries(
    metadata
      .getStrings(FILE_TAGS.capabilities)
      .flatMap((text, index) => (text ? [[encodeBytes(Buffer.from(getPath(index), 'latin1')), text]] : [])),
  );
}
