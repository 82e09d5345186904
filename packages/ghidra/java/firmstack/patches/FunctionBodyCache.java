package firmstack.patches;

import ghidra.program.model.address.AddressSetView;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Program;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Caches the address sets of all functions of a program, which must not be modified until the cache is closed. The
 * decompiler requests two bodies for each symbol lookup, and Ghidra caches only the most recent one.
 */
public final class FunctionBodyCache implements AutoCloseable {

  private static volatile Map<Object, AddressSetView> bodyByFunction = Map.of();

  public FunctionBodyCache(Program program) {
    Map<Object, AddressSetView> bodies = new IdentityHashMap<>();
    for (Function function : program.getFunctionManager().getFunctions(true)) {
      bodies.put(function, function.getBody());
    }
    bodyByFunction = bodies;
  }

  public static AddressSetView findBody(Object function) {
    return bodyByFunction.get(function);
  }

  @Override
  public void close() {
    bodyByFunction = Map.of();
  }
}
