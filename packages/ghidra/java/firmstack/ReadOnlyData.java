package firmstack;

import ghidra.program.model.address.Address;
import ghidra.program.model.listing.Instruction;
import ghidra.program.model.mem.MemoryBlock;
import ghidra.program.model.symbol.Reference;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Estimates the extents of the strings and tables of a stripped program. */
final class ReadOnlyData {

  private static final int MAX_OBJECT_BYTES = 1 << 20;
  private static final int FIRST_READ_BYTES = 256;
  /**
   * References to this many leading bytes of an accessed table do not end it, because Ghidra also creates a reference
   * to the second element from a loop over the table.
   */
  private static final int MIN_ACCESSED_TABLE_BYTES = 16;

  private final Image image;

  ReadOnlyData(Image image) {
    this.image = image;
  }

  /**
   * Returns the NUL-terminated UTF-8 string at `address`. Returns null if the bytes are not text, or are only the start
   * of a table, such as a wide string.
   */
  String findStringAt(long address, boolean isIndexed) {
    byte[] bytes = image.readBytes(address, FIRST_READ_BYTES);
    int textLength = countTextBytes(bytes, 0);
    while (textLength > bytes.length / 2 && bytes.length < MAX_OBJECT_BYTES) {
      byte[] longerBytes = image.readBytes(address, 4L * bytes.length);
      if (longerBytes.length == bytes.length) break;
      bytes = longerBytes;
      textLength = countTextBytes(bytes, 0);
    }
    if (textLength == bytes.length || bytes[textLength] != 0) return null;
    if (textLength < image.pointerSize && (isIndexed || startsWithPointer(address, bytes))) return null;
    int nextDataOffset = textLength;
    while (nextDataOffset < bytes.length && bytes[nextDataOffset] == 0) nextDataOffset++;
    int nextTextLength = countTextBytes(bytes, nextDataOffset);
    boolean isNextTextTerminated =
      nextDataOffset + nextTextLength == bytes.length || bytes[nextDataOffset + nextTextLength] == 0;
    boolean isFollowedByString = !isIndexed && isNextTextTerminated && nextTextLength >= (textLength < 2 ? 2 : 1);
    if (
      nextDataOffset < bytes.length &&
      !isFollowedByString &&
      estimateSize(address + textLength, nextDataOffset - textLength + 1, 1, true) > nextDataOffset - textLength
    ) {
      return null;
    }
    try {
      return StandardCharsets.UTF_8.newDecoder()
        .decode(ByteBuffer.wrap(bytes, 0, textLength))
        .toString();
    } catch (CharacterCodingException _) {
      return null;
    }
  }

  /** Returns true if `bytes` start with a pointer, which could be mistaken for a short string. */
  private boolean startsWithPointer(long address, byte[] bytes) {
    if (address % image.pointerSize != 0 || bytes.length < image.pointerSize) return false;
    long word = image.decodeWord(bytes, 0, image.pointerSize);
    if (!image.mayBeAddress(word)) return image.containsAddress(word) && image.hasRelocation(address);
    if (image.program.getFunctionManager().getFunctionAt(image.toAddress(image.isArm ? word & ~1 : word)) != null) {
      return true;
    }
    return isStringStart(word) && countTextBytes(image.readBytes(word, 2), 0) == 2;
  }

  /** Returns true if the byte before `address` is not text. */
  boolean isStringStart(long address) {
    byte[] precedingByte = image.readBytes(address - 1, 1);
    return precedingByte.length == 0 || countTextBytes(precedingByte, 0) == 0;
  }

  /** Returns the bytes from `address` up to the next address that the program references. */
  byte[] readTable(long address, boolean isAccessed) {
    boolean isInCode = image.getBlockAt(address).isExecute() && image.hasGotSection;
    return image.readBytes(
      address,
      estimateSize(address, MAX_OBJECT_BYTES, isAccessed && !isInCode ? MIN_ACCESSED_TABLE_BYTES : 1, isInCode)
    );
  }

  /**
   * Returns the distance from `address` to the next instruction, the next referenced address or the end of the block,
   * up to `maxBytes`. References to the first `minBytes` are ignored, and so are read references unless
   * `shouldStopAtReads` is true.
   */
  private long estimateSize(long address, long maxBytes, int minBytes, boolean shouldStopAtReads) {
    MemoryBlock block = image.getBlockAt(address);
    Address startAddress = image.toAddress(address);
    maxBytes = Math.min(maxBytes, block.getEnd().subtract(startAddress) + 1);
    Instruction nextInstruction = block.isExecute()
      ? image.program.getListing().getInstructionAfter(startAddress)
      : null;
    if (nextInstruction != null && block.contains(nextInstruction.getAddress())) {
      maxBytes = Math.min(maxBytes, nextInstruction.getAddress().subtract(startAddress));
    }
    if (minBytes >= maxBytes) return maxBytes;
    var referenceManager = image.program.getReferenceManager();
    for (Address target : referenceManager.getReferenceDestinationIterator(startAddress.add(minBytes), true)) {
      if (!block.contains(target) || target.subtract(startAddress) >= maxBytes) break;
      for (Reference reference : referenceManager.getReferencesTo(target)) {
        if (shouldStopAtReads || !reference.getReferenceType().isRead()) return target.subtract(startAddress);
      }
    }
    return maxBytes;
  }

  private static int countTextBytes(byte[] bytes, int startOffset) {
    int endOffset = startOffset;
    while (endOffset < bytes.length && isTextByte(bytes[endOffset] & 0xff)) endOffset++;
    return endOffset - startOffset;
  }

  private static boolean isTextByte(int byteValue) {
    return (
      (byteValue >= ' ' && byteValue != 0x7f && byteValue < 0xf5) ||
      (byteValue >= 0x07 && byteValue <= '\r') ||
      byteValue == 0x1b
    );
  }
}
