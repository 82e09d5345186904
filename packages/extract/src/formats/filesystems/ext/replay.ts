import { MappedSource } from '../../../bytes/mapped-source.ts';
import { BufferSource, type ByteSource } from '../../../bytes/source.ts';
import type { Container } from '../../../container.ts';
import { ExtractionError, InternalError, toExtractionError } from '../../../errors.ts';
import { mapInodeData, readInode } from './inodes.ts';
import { type BlockWrite, JOURNAL_MAGIC, Journal } from './jbd2.ts';
import { ExtVolume } from './volume.ts';

const MAGIC_SOURCE = new BufferSource(JOURNAL_MAGIC);

/**
 * Returns the volume as it is after recovery: a view in which each journaled block replaces its target. If part of the
 * journal cannot be replayed, the transactions before that part are applied and the error is recorded on `container`.
 */
export function replayJournal(volume: ExtVolume, container: Container): ExtVolume {
  const recordReplayError = (error: ExtractionError) => {
    const message = `Journal replay failed, so files may be out of date. ${error.message}`;
    container.recordError(
      error instanceof InternalError ? error : new ExtractionError(error.status, message, 'journal_not_replayed'),
    );
  };
  try {
    const journal = openJournal(volume);
    const writes = new Map<number, BlockWrite>();
    try {
      for (const transaction of new Journal(journal, volume.blockBytes).readTransactions()) {
        for (const write of transaction.writes) writes.set(write.targetBlock, write);
        // A revoke record also cancels a write in its own transaction.
        for (const block of transaction.revokedBlocks) writes.delete(block);
      }
    } catch (error) {
      recordReplayError(toExtractionError(error));
    }
    const view = applyWrites(volume, journal, [...writes.values()]);
    const replayedVolume = new ExtVolume(view, view.readExactly(0, 2048));
    if (!replayedVolume.isValidPrimarySuperblock)
      throw new ExtractionError('damaged', 'The journal contains an invalid superblock.');
    return replayedVolume;
  } catch (error) {
    recordReplayError(toExtractionError(error));
    return volume;
  }
}

function openJournal(volume: ExtVolume): ByteSource {
  if (volume.journalInode === 0) throw new ExtractionError('unsupported', 'The journal is on another device.');
  const { source, error } = mapInodeData(volume, readInode(volume, volume.journalInode));
  if (error) throw error;
  // Extents that map the same blocks many times could otherwise make the log arbitrarily long.
  return source.slice(0, volume.source.size);
}

function applyWrites({ source, blockBytes }: ExtVolume, journal: ByteSource, writes: BlockWrite[]): ByteSource {
  const view = new MappedSource(source.size);
  let mappedEndOffset = 0;
  for (const { targetBlock, journalOffset, isEscaped } of writes.sort((a, b) => a.targetBlock - b.targetBlock)) {
    const targetOffset = targetBlock * blockBytes;
    const magicBytes = isEscaped ? MAGIC_SOURCE.size : 0;
    view.mapRange(mappedEndOffset, source, mappedEndOffset, targetOffset - mappedEndOffset);
    view.mapRange(targetOffset, MAGIC_SOURCE, 0, magicBytes);
    view.mapRange(targetOffset + magicBytes, journal, journalOffset + magicBytes, blockBytes - magicBytes);
    mappedEndOffset = targetOffset + blockBytes;
  }
  view.mapRange(mappedEndOffset, source, mappedEndOffset, source.size - mappedEndOffset);
  return view;
}
