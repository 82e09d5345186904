package firmstack;

import ghidra.app.decompiler.DecompileOptions;
import ghidra.app.decompiler.DecompileResults;
import ghidra.app.decompiler.parallel.DecompileConfigurer;
import ghidra.app.decompiler.parallel.DecompilerCallback;
import ghidra.app.decompiler.parallel.ParallelDecompiler;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Program;
import ghidra.util.task.TaskMonitor;
import java.io.BufferedOutputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Produces Firmstack's output files in unmodified Ghidra by the fastest method available to a script: it runs Ghidra's
 * parallel decompiler without syntax trees, and verifies the saved database in the same process. The adapter's {@link
 * FunctionRecords} serializes the records. The file {@code verified} marks a successful export.
 */
public final class StockExport {

  public static void exportProgram(Program program, Path outputDir, TaskMonitor monitor) throws Exception {
    Addresses addresses = new Addresses(program);
    List<Function> functions = Inventory.listFunctions(program, addresses);
    FunctionRecords records = new FunctionRecords(program, addresses);
    Map<Object, byte[]> linesByAddress = new ConcurrentHashMap<>();
    DecompileConfigurer configurer = decompiler -> {
      DecompileOptions options = new DecompileOptions();
      options.grabFromProgram(program);
      decompiler.setOptions(options);
      decompiler.toggleSyntaxTree(false);
    };
    var callback = new DecompilerCallback<Void>(program, configurer) {
      @Override
      public Void process(DecompileResults results, TaskMonitor unused) throws Exception {
        var outcome = results.decompileCompleted()
          ? new Decompiler.Outcome("ok", null, results.getDecompiledFunction().getC(), null)
          : Decompiler.Outcome.withoutCode("failed", results.getErrorMessage());
        Function function = results.getFunction();
        linesByAddress.put(function.getEntryPoint(), records.serializeFunction(function, outcome));
        return null;
      }
    };
    try {
      ParallelDecompiler.decompileFunctions(callback, functions, monitor);
    } finally {
      callback.dispose();
    }

    Files.createDirectories(outputDir);
    try (var output = new BufferedOutputStream(Files.newOutputStream(outputDir.resolve("functions.ndjson")))) {
      for (Function function : functions) output.write(linesByAddress.get(function.getEntryPoint()));
    }
    File databaseFile = outputDir.resolve("program.gzf").toFile();
    program.saveToPackedFile(databaseFile, monitor);
    try (OpenProgram savedProgram = OpenProgram.loadDatabase(databaseFile)) {
      if (ProgramSummary.of(savedProgram.program).equals(ProgramSummary.of(program))) {
        Files.createFile(outputDir.resolve("verified"));
      }
    }
  }
}
