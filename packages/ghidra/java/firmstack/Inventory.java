package firmstack;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Program;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Decompiles every function and writes the records in address order. Records are appended to a spill file as they
 * finish and are sorted at the end, so each thread holds one record in memory and a slow function blocks no other.
 */
final class Inventory {

  /** Functions above this size are scheduled first, largest first, so that no thread runs alone at the end. */
  private static final long LARGE_FUNCTION_BYTES = 2048;
  /** With fewer functions for each thread, starting another decompiler costs more time than it saves. */
  private static final int MIN_FUNCTIONS_PER_THREAD = 16;

  private final List<Function> functions;
  private final FunctionRecords records;
  private final FileChannel spillFile;
  private final int[] scheduledIndexes;
  private final long[] spillOffsets;
  private final int[] recordLengths;
  private final AtomicInteger nextScheduleIndex = new AtomicInteger();
  private final AtomicInteger finishedCount = new AtomicInteger();
  private final AtomicLong spilledBytes = new AtomicLong();

  private Inventory(Program program, FileChannel spillFile) {
    Addresses addresses = new Addresses(program);
    this.spillFile = spillFile;
    functions = listFunctions(program, addresses);
    records = new FunctionRecords(program, addresses);
    long[] functionSizes = functions
      .stream()
      .mapToLong(function -> function.getBody().getNumAddresses())
      .toArray();
    scheduledIndexes = IntStream.range(0, functionSizes.length)
      .boxed()
      .sorted(Comparator.comparingLong(index -> -Math.max(functionSizes[index], LARGE_FUNCTION_BYTES)))
      .mapToInt(Integer::intValue)
      .toArray();
    spillOffsets = new long[functionSizes.length];
    recordLengths = new int[functionSizes.length];
  }

  static List<Function> listFunctions(Program program, Addresses addresses) {
    TreeMap<String, Function> functionByAddress = new TreeMap<>(Addresses.ORDER);
    for (Function function : program.getFunctionManager().getFunctions(true)) {
      if (functionByAddress.put(addresses.format(function.getEntryPoint()), function) != null) {
        throw new IllegalStateException(
          "Two functions start in the same addressable word at " + function.getEntryPoint()
        );
      }
    }
    return List.copyOf(functionByAddress.values());
  }

  static void write(Program program, Path file, int maxThreadCount, int timeoutSeconds, ProgressReporter progress)
    throws Exception {
    try (var spillFile = FileChannel.open(Path.of(file + ".spill"), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
      Inventory inventory = new Inventory(program, spillFile);
      int functionCount = inventory.functions.size();
      int threadCount = Math.min(maxThreadCount, 1 + functionCount / MIN_FUNCTIONS_PER_THREAD);
      Callable<Void> worker = () -> inventory.runWorker(program, timeoutSeconds);
      var pool = Executors.newFixedThreadPool(threadCount);
      try (var _ = progress.reportPeriodically(inventory.finishedCount::get, functionCount)) {
        for (var result : pool.invokeAll(Collections.nCopies(threadCount, worker))) result.get();
      } finally {
        pool.shutdown();
      }
      inventory.writeInAddressOrder(file);
    }
  }

  private Void runWorker(Program program, int timeoutSeconds) throws Exception {
    try (Decompiler decompiler = new Decompiler(program, timeoutSeconds)) {
      for (
        int scheduleIndex;
        (scheduleIndex = nextScheduleIndex.getAndIncrement()) < scheduledIndexes.length;
        finishedCount.incrementAndGet()
      ) {
        int index = scheduledIndexes[scheduleIndex];
        Function function = functions.get(index);
        ByteBuffer line = ByteBuffer.wrap(records.serializeFunction(function, decompiler.decompile(function)));
        recordLengths[index] = line.remaining();
        spillOffsets[index] = spilledBytes.getAndAdd(line.remaining());
        while (line.hasRemaining()) spillFile.write(line, spillOffsets[index] + line.position());
      }
      return null;
    } finally {
      // Stops the other threads if this one failed.
      nextScheduleIndex.set(scheduledIndexes.length);
    }
  }

  private void writeInAddressOrder(Path file) throws IOException {
    try (var out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 18)) {
      for (int index = 0; index < spillOffsets.length; index++) {
        ByteBuffer line = ByteBuffer.allocate(recordLengths[index]);
        while (line.hasRemaining()) {
          if (spillFile.read(line, spillOffsets[index] + line.position()) < 0) {
            throw new EOFException("The spill file ends inside the record at offset " + spillOffsets[index] + ".");
          }
        }
        out.write(line.array());
      }
    }
  }
}
