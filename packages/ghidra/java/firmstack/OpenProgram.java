package firmstack;

import generic.stl.Pair;
import ghidra.app.util.importer.AutoImporter;
import ghidra.app.util.importer.LoadSpecChooser;
import ghidra.app.util.importer.MessageLog;
import ghidra.app.util.importer.OptionChooser;
import ghidra.app.util.opinion.BinaryLoader;
import ghidra.app.util.opinion.ElfLoader;
import ghidra.app.util.opinion.GzfLoader;
import ghidra.app.util.opinion.LoadResults;
import ghidra.app.util.opinion.MachoLoader;
import ghidra.app.util.opinion.PeLoader;
import ghidra.program.model.address.Address;
import ghidra.program.model.address.AddressOutOfBoundsException;
import ghidra.program.model.address.AddressSet;
import ghidra.program.model.lang.Language;
import ghidra.program.model.lang.LanguageID;
import ghidra.program.model.lang.LanguageNotFoundException;
import ghidra.program.model.listing.Program;
import ghidra.program.model.mem.Memory;
import ghidra.program.model.mem.MemoryBlock;
import ghidra.program.util.DefaultLanguageService;
import ghidra.util.task.TaskMonitor;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/** A program loaded without a Ghidra project. AutoImporter is the only import API that all supported versions have. */
final class OpenProgram implements AutoCloseable {

  /** The owner token that Ghidra's reference counting requires for an open program. */
  private static final Object CONSUMER = new Object();

  /** The `raw` parameter of `analyzeProgram`. Not a record, because the Gson of Ghidra 10.3 cannot deserialize one. */
  static final class RawImage {

    String language;
    String baseAddress;
    List<Segment> segments;
  }

  static final class Segment {

    String file;
    /** A byte offset in hex, or null for the image's `baseAddress`. */
    String address;
  }

  final Program program;
  private final LoadResults<Program> loadResults;

  private OpenProgram(LoadResults<Program> loadResults) {
    this.loadResults = loadResults;
    program = loadResults.getPrimaryDomainObject();
  }

  /**
   * Loads an ELF, PE or Mach-O file. Other loaders are excluded, because they would load a damaged PE as a DOS program
   * or open paths that the file names.
   */
  static OpenProgram loadExecutable(File file) throws Exception {
    return loadWithLoaders(file, Set.of(ElfLoader.class, PeLoader.class, MachoLoader.class));
  }

  static OpenProgram loadDatabase(File file) throws Exception {
    return loadWithLoaders(file, Set.of(GzfLoader.class));
  }

  static OpenProgram loadRawImage(RawImage image) throws Exception {
    Language language;
    try {
      language = DefaultLanguageService.getLanguageService().getLanguage(new LanguageID(image.language));
    } catch (LanguageNotFoundException _) {
      throw new RecoverableException("unknown_language", image.language);
    }
    List<Address> startAddresses = new ArrayList<>();
    for (Segment segment : image.segments) startAddresses.add(getStartAddress(language, image, segment));

    Segment firstSegment = image.segments.getFirst();
    File firstFile = new File(firstSegment.file);
    String firstAddress = firstSegment.address == null ? image.baseAddress : startAddresses.getFirst().toString(false);
    OpenProgram openProgram = runImporter(() ->
      AutoImporter.importByUsingSpecificLoaderClassAndLcs(
        firstFile,
        null,
        "/",
        BinaryLoader.class,
        List.of(new Pair<>("-loader-baseAddr", firstAddress)),
        language,
        language.getDefaultCompilerSpec(),
        CONSUMER,
        new MessageLog(),
        TaskMonitor.DUMMY
      )
    );
    for (int index = 1; index < startAddresses.size(); index++) {
      openProgram.addBlock(new File(image.segments.get(index).file), startAddresses.get(index));
    }
    return openProgram;
  }

  /** Rejects a segment that does not fit: the loader would silently move it to 0 or truncate it. */
  private static Address getStartAddress(Language language, RawImage image, Segment segment)
    throws RecoverableException {
    Address startAddress;
    try {
      // A segment's address is in bytes. `baseAddress` is in the language's addressable units, which can be words.
      startAddress =
        segment.address == null
          ? language.getAddressFactory().getAddress(image.baseAddress)
          : language.getDefaultSpace().getAddress(Long.parseUnsignedLong(segment.address, 16));
    } catch (AddressOutOfBoundsException _) {
      startAddress = null;
    }
    long lastOffset = Math.max(0, new File(segment.file).length() - 1);
    if (
      startAddress != null &&
      Long.compareUnsigned(startAddress.getAddressSpace().getMaxAddress().subtract(startAddress), lastOffset) >= 0
    ) {
      return startAddress;
    }
    throw segment.address == null
      ? new RecoverableException("bad_base_address", image.baseAddress)
      : new RecoverableException("bad_segment_address", segment.address);
  }

  /** Adds a block with the permissions that BinaryLoader sets, and removes the default blocks that it overlaps. */
  private void addBlock(File file, Address startAddress) throws Exception {
    Memory memory = program.getMemory();
    AddressSet range = new AddressSet(startAddress, startAddress.add(file.length() - 1));
    int transactionId = program.startTransaction("Load segment");
    try (var input = new FileInputStream(file)) {
      for (MemoryBlock block : memory.getBlocks()) {
        if (range.intersects(block.getStart(), block.getEnd())) memory.removeBlock(block, TaskMonitor.DUMMY);
      }
      String name = "segment_" + Long.toHexString(startAddress.getOffset());
      memory
        .createInitializedBlock(name, startAddress, input, file.length(), TaskMonitor.DUMMY, false)
        .setPermissions(true, true, true);
    } finally {
      program.endTransaction(transactionId, true);
    }
  }

  private static OpenProgram loadWithLoaders(File file, Set<Class<?>> loaders) throws Exception {
    return runImporter(() ->
      AutoImporter.importFresh(
        file,
        null,
        "/",
        CONSUMER,
        new MessageLog(),
        TaskMonitor.DUMMY,
        loader -> loaders.contains(loader.getClass()),
        LoadSpecChooser.CHOOSE_THE_FIRST_PREFERRED,
        null,
        OptionChooser.DEFAULT_OPTIONS
      )
    );
  }

  private static OpenProgram runImporter(Callable<LoadResults<Program>> importer) throws Exception {
    OpenProgram openProgram;
    try {
      openProgram = new OpenProgram(importer.call());
    } catch (IOException | RuntimeException error) {
      throw new RecoverableException("unloadable", error.getMessage() == null ? error.toString() : error.getMessage());
    }
    if (openProgram.program.getMemory().isEmpty()) {
      openProgram.close();
      throw new RecoverableException("unloadable", "the loader created no memory blocks");
    }
    return openProgram;
  }

  void saveDatabase(File gzfFile) throws Exception {
    program.saveToPackedFile(gzfFile, TaskMonitor.DUMMY);
  }

  @Override
  public void close() {
    loadResults.release(CONSUMER);
  }
}
