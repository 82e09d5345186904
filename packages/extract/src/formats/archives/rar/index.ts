import { MappedSource } from '../../../bytes/mapped-source.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import type { Container } from '../../../container.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { computeCrc32 } from '../../shared/crc32.ts';
import { addListedMember, assignMemberSources } from '../../shared/tool-output.ts';
import type { RarMember } from './block.ts';
import { readRar4Block } from './rar4.ts';
import { readRar5Block } from './rar5.ts';

const RAR4_SIGNATURE = 'Rar!\x1a\x07\0';
const RAR5_SIGNATURE = 'Rar!\x1a\x07\x01\0';
const SIGNATURE_VERSION_OFFSET = 6;
/** The bsdtar errors for a missing feature. Its other "unsupported" errors are caused by damaged data. */
const UNSUPPORTED_FEATURE_PATTERN =
  /[^:\n]*(support unavailable|No support for|dictionary size is not supported|filters is unsupported).*/;

const isVersion5 = (source: ByteSource) => source.read(SIGNATURE_VERSION_OFFSET, 1)[0] === 1;

/**
 * The headers are parsed here, and bsdtar is used only for decompression, because it stops at the first encrypted
 * member without reporting the cause.
 */
export const rarFormat: Format = {
  name: 'rar',
  description: {
    title: 'RAR',
    category: 'archive',
    supported: 'RAR 4 and RAR 5, with the compression methods that libarchive supports',
    unsupported: 'Data in other volumes. Encrypted members are `locked`',
  },
  magics: [defineMagic(RAR4_SIGNATURE), defineMagic(RAR5_SIGNATURE)],
  isScannable: true,
  async extract(source, container) {
    const { members, compressedMembers, bsdtarInput } = listMembers(source, container);
    let missingDataError = new ExtractionError('damaged', 'The data of this member is damaged.');
    if (compressedMembers.length > 0) {
      const { output, exitCode, stderr } = await container.tools.runCommand('bsdtar', ['-xOf', '-'], {
        input: bsdtarInput,
      });
      const isComplete = exitCode === 0 && output.size === compressedMembers.reduce((sum, { size }) => sum + size, 0);
      assignMemberSources(output, compressedMembers, () => isComplete);
      const unsupportedFeature = UNSUPPORTED_FEATURE_PATTERN.exec(stderr)?.[0].trim();
      if (unsupportedFeature)
        missingDataError = new ExtractionError(
          'unsupported',
          `libarchive cannot decompress this member (${unsupportedFeature}).`,
        );
    }
    for (const member of members) {
      if (member.hardLinkTarget) container.addHardLink(member.path, member.hardLinkTarget);
      else addListedMember(container, member, missingDataError);
    }
  },
};

/**
 * Lists the members and sets the `source` of the uncompressed ones. `bsdtarInput` is an archive that contains only
 * `compressedMembers`.
 */
function listMembers(source: ByteSource, container: Container) {
  const [readBlock, signatureBytes] = isVersion5(source)
    ? [readRar5Block, RAR5_SIGNATURE.length]
    : [readRar4Block, RAR4_SIGNATURE.length];
  const members: RarMember[] = [];
  const compressedMembers: RarMember[] = [];
  const bsdtarBlocks = [source.slice(0, signatureBytes)];
  let offset = signatureBytes;
  try {
    // Archives from before RAR 3 have no end block.
    while (offset < source.size || (offset === source.size && readBlock === readRar5Block)) {
      const { kind, headerBytes, dataBytes, member, hasNextVolume } = readBlock(source, offset);
      const blockSource = source.slice(offset, headerBytes + dataBytes);
      const data = blockSource.slice(headerBytes);
      offset += headerBytes + dataBytes;
      if (kind === 'main' || kind === 'end') bsdtarBlocks.push(blockSource);
      if (hasNextVolume)
        container.recordError(new ExtractionError('truncated', 'The archive continues in another volume.'));
      if (kind === 'end') break;
      if (data.size < dataBytes)
        container.recordError(new ExtractionError('truncated', 'The archive ends inside a member.'));
      if (!member) continue;
      members.push(member);
      if (member.type === 'directory') member.size = 0;
      if (member.error || member.size === 0) continue;
      if (data.size < dataBytes)
        member.error = new ExtractionError(
          'truncated',
          `The archive ends after ${data.size} of this member's ${dataBytes} bytes.`,
        );
      if (member.isStored) {
        member.source = data;
        const actualCrc = member.crc === undefined ? undefined : computeCrc32(data);
        if (actualCrc !== member.crc)
          member.error ??= new ExtractionError(
            'damaged',
            `The checksum of this member is ${actualCrc}, but its header declares ${member.crc}.`,
          );
      } else if (!member.error) {
        compressedMembers.push(member);
        bsdtarBlocks.push(blockSource);
      }
    }
    container.setEndOffset(Math.min(offset, source.size));
  } catch (error) {
    container.recordError(toExtractionError(error));
  }
  return { members, compressedMembers, bsdtarInput: MappedSource.concat(bsdtarBlocks) };
}
