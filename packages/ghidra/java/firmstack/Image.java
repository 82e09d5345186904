package firmstack;

import ghidra.program.model.address.Address;
import ghidra.program.model.address.AddressSpace;
import ghidra.program.model.data.PointerDataType;
import ghidra.program.model.lang.PrototypeModel;
import ghidra.program.model.lang.Register;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Program;
import ghidra.program.model.mem.MemoryAccessException;
import ghidra.program.model.mem.MemoryBlock;
import java.util.Arrays;
import java.util.List;

/** A program's memory, and the properties of its processor and ABI that determine how its code computes addresses. */
final class Image {

  /** Smaller numbers are too common to be treated as addresses, even in an image that is loaded at 0. */
  private static final long MIN_GUESSED_ADDRESS = 0x400;
  private static final int MAX_PADDING_BYTES = 16;

  final Program program;
  final int pointerSize;
  final boolean isX86;
  final boolean isArm;
  final boolean isMips;
  /** If true, no immediate is an address, and every pointer in the data has a relocation. */
  final boolean isPositionIndependent;
  final boolean hasGotSection;
  final Register stackPointerRegister;
  final Register globalPointerRegister;
  final Register returnRegister;
  private final AddressSpace defaultSpace;
  private final List<MemoryBlock> blocks;

  /**
   * Returns the function whose body contains `address`, or null. It is faster than Ghidra's `getFunctionContaining`,
   * which first computes the body of the function that it returned last.
   */
  static Function findFunctionContaining(Program program, Address address) {
    return program.getSymbolTable().getNamespace(address) instanceof Function function ? function : null;
  }

  Image(Program program) {
    this.program = program;
    defaultSpace = program.getAddressFactory().getDefaultAddressSpace();
    pointerSize = program.getDefaultPointerSize();
    String processor = program.getLanguage().getProcessor().toString();
    isX86 = processor.equals("x86");
    isArm = processor.equals("ARM");
    isMips = processor.equals("MIPS");
    var programInfo = program.getOptions(Program.PROGRAM_INFO);
    isPositionIndependent =
      programInfo.contains("ELF File Type") && programInfo.getString("ELF File Type", "").contains("shared");
    blocks = Arrays.stream(program.getMemory().getBlocks())
      .filter(block -> block.getStart().getAddressSpace().equals(defaultSpace))
      .toList();
    hasGotSection = blocks.stream().anyMatch(Image::isGot);
    stackPointerRegister = program.getCompilerSpec().getStackPointer();
    globalPointerRegister = program.getRegister("gp");
    PrototypeModel convention = program.getCompilerSpec().getDefaultCallingConvention();
    // Null if the convention has no location for a pointer, as on a PIC18.
    var returnLocation =
      convention == null
        ? null
        : convention.getReturnLocation(new PointerDataType(program.getDataTypeManager()), program);
    returnRegister = returnLocation == null ? null : returnLocation.getRegister();
  }

  Address toAddress(long offset) {
    return defaultSpace.getTruncatedAddress(offset, false);
  }

  MemoryBlock getBlockAt(long offset) {
    return program.getMemory().getBlock(toAddress(offset));
  }

  /**
   * Returns true if `offset` is in a memory block or in the padding after one, where end pointers and linker symbols
   * can point.
   */
  boolean containsAddress(long offset) {
    if (blocks.isEmpty() || Long.compareUnsigned(offset, blocks.getFirst().getStart().getOffset()) < 0) return false;
    return (
      getBlockAt(offset) != null || getBlockAt(offset - 1) != null || getBlockAt(offset - MAX_PADDING_BYTES) != null
    );
  }

  /** Returns true if `number`, which has no relocation, could be an address in this program. */
  boolean mayBeAddress(long number) {
    return !isPositionIndependent && Long.compareUnsigned(number, MIN_GUESSED_ADDRESS) >= 0 && containsAddress(number);
  }

  boolean hasRelocation(long offset) {
    return program.getRelocationTable().hasRelocation(toAddress(offset));
  }

  static boolean isGot(MemoryBlock block) {
    return block != null && block.getName().startsWith(".got");
  }

  static boolean isPlt(MemoryBlock block) {
    return block != null && (block.getName().startsWith(".plt") || block.getName().equals(".iplt"));
  }

  static boolean isExternal(MemoryBlock block) {
    return block != null && block.getName().equals(MemoryBlock.EXTERNAL_BLOCK_NAME);
  }

  /**
   * Returns true if `block` contains constant data. Executable blocks count even if they are writable, because a raw
   * image is a single writable and executable block that contains the literal pools.
   */
  static boolean isReadOnly(MemoryBlock block) {
    return (
      block != null &&
      block.isInitialized() &&
      !isExternal(block) &&
      (!block.isWrite() || block.isExecute() || block.getName().startsWith(".data.rel.ro"))
    );
  }

  /** Returns up to `maxByteCount` bytes at `offset`, without crossing the end of the block. */
  byte[] readBytes(long offset, long maxByteCount) {
    MemoryBlock block = getBlockAt(offset);
    if (block == null || !block.isInitialized()) return new byte[0];
    byte[] bytes = new byte[(int) Math.min(maxByteCount, block.getEnd().getOffset() - offset + 1)];
    try {
      if (bytes.length > 0) block.getBytes(toAddress(offset), bytes);
    } catch (MemoryAccessException error) {
      throw new IllegalStateException(error);
    }
    return bytes;
  }

  /** Decodes an unsigned integer in the program's byte order. */
  long decodeWord(byte[] bytes, int startOffset, int sizeBytes) {
    boolean isBigEndian = program.getMemory().isBigEndian();
    long word = 0;
    for (int i = 0; i < sizeBytes; i++) {
      word = (word << Byte.SIZE) | (bytes[startOffset + (isBigEndian ? i : sizeBytes - 1 - i)] & 0xff);
    }
    return word;
  }
}
