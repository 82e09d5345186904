package firmstack;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import firmstack.patches.FunctionBodyCache;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * Serves the driver's RPC requests on standard input and output, one at a time. The methods are defined in
 * packages/ghidra/src/protocol.ts, and the wire format in packages/runtime/src/rpc.ts. The driver cancels a request by
 * killing the process.
 */
public final class Adapter {

  private static final Gson GSON = new Gson();
  private static final PrintStream RPC_OUTPUT = System.out;

  /** Open from `analyzeProgram` until `saveDatabase`. */
  private OpenProgram currentProgram;

  public static void main(String[] args) throws Exception {
    System.setOut(System.err);
    Startup.initializeGhidra();
    Adapter adapter = new Adapter();
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      adapter.handleRequest(JsonParser.parseString(line).getAsJsonObject());
    }
    System.exit(0);
  }

  private void handleRequest(JsonObject request) {
    long id = request.get("id").getAsLong();
    try {
      Object result = invokeMethod(request.get("method").getAsString(), request.getAsJsonObject("params"));
      sendMessage(result == null ? Map.of("id", id) : Map.of("id", id, "result", result));
    } catch (RecoverableException error) {
      sendError(id, error.code, error.getMessage());
    } catch (Throwable error) {
      error.printStackTrace();
      sendError(id, "ghidra_failed", error.toString());
    }
  }

  /** Returns null for a method without a result. */
  private Object invokeMethod(String method, JsonObject params) throws Exception {
    File file = params.has("file") ? new File(params.get("file").getAsString()) : null;
    switch (method) {
      case "runSelfTest":
        return Startup.runSelfTest();
      case "analyzeProgram":
        currentProgram = params.has("raw")
          ? OpenProgram.loadRawImage(GSON.fromJson(params.get("raw"), OpenProgram.RawImage.class))
          : OpenProgram.loadExecutable(file);
        try (var failures = new AnalyzerFailures()) {
          AutoAnalysis.run(currentProgram.program, params.get("threadCount").getAsInt(), Adapter::sendProgress);
          return Map.of("summary", ProgramSummary.of(currentProgram.program), "analyzerFailures", failures.toList());
        }
      case "writeInventory":
        try (var _ = new FunctionBodyCache(currentProgram.program)) {
          Inventory.write(
            currentProgram.program,
            file.toPath(),
            params.get("threadCount").getAsInt(),
            params.get("timeoutSeconds").getAsInt(),
            Adapter::sendProgress
          );
        }
        return null;
      case "saveDatabase":
        try (OpenProgram analyzedProgram = currentProgram) {
          currentProgram = null;
          analyzedProgram.saveDatabase(file);
        }
        return null;
      case "summarizeDatabase":
        try (OpenProgram savedProgram = OpenProgram.loadDatabase(file)) {
          return ProgramSummary.of(savedProgram.program);
        }
      default:
        throw new IllegalArgumentException("Unknown RPC method: " + method);
    }
  }

  private static void sendProgress(int done, int total) {
    sendMessage(Map.of("method", "reportProgress", "params", Map.of("done", done, "total", total)));
  }

  /** `code` must be a member of ERROR_CODES. The driver builds the user's message from `code` and `detail`. */
  private static void sendError(long id, String code, String detail) {
    sendMessage(Map.of("id", id, "error", Map.of("code", code, "message", detail, "kind", "permanent")));
  }

  private static synchronized void sendMessage(Map<String, ?> message) {
    RPC_OUTPUT.writeBytes((GSON.toJson(message) + "\n").getBytes(StandardCharsets.UTF_8));
    RPC_OUTPUT.flush();
  }
}
