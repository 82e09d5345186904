package firmstack.patches;

import java.util.HashMap;
import java.util.IdentityHashMap;

/**
 * An identity-based replacement for the map of a parsed instruction's operands, on which Ghidra calls only `get` and
 * `put`. The keys use identity equality, but their `hashCode` traverses the whole parse tree on each lookup.
 */
public final class OperandHandleMap<K, V> extends HashMap<K, V> {

  private final IdentityHashMap<K, V> handles = new IdentityHashMap<>(16);

  @Override
  public V get(Object state) {
    return handles.get(state);
  }

  @Override
  public V put(K state, V handle) {
    return handles.put(state, handle);
  }
}
