package firmstack;

import generic.jar.ResourceFile;
import ghidra.framework.GModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes Ghidra start its native programs through a launcher, without modifying the installation or the programs. */
final class NativeLaunchers {

  /** A shell command prefix from the driver, which preloads an allocator or runs an emulator. */
  private static final String LAUNCHER_COMMAND = System.getenv("FIRMSTACK_LAUNCHER");
  /** The `os` subdirectory that contains the programs, or null for the host's. */
  private static final String PLATFORM = System.getenv("FIRMSTACK_PLATFORM");

  static Map<String, GModule> wrapNativeExecutables(Map<String, GModule> modules, Collection<ResourceFile> roots) {
    Map<String, GModule> wrappedModules = new LinkedHashMap<>(modules);
    for (String name : List.of("Decompiler", "DemanglerGnu")) {
      wrappedModules.computeIfPresent(name, (key, module) -> new LaunchingModule(roots, module.getModuleRoot()));
    }
    return wrappedModules;
  }

  /** A module that resolves the path of a native program to a script that starts it through the launcher. */
  private static final class LaunchingModule extends GModule {

    private final Map<String, ResourceFile> scriptByPath = new HashMap<>();

    LaunchingModule(Collection<ResourceFile> roots, ResourceFile moduleRoot) {
      super(roots, moduleRoot);
    }

    @Override
    public synchronized ResourceFile findModuleFile(String path) {
      if (!path.matches("(build/)?os/.+")) return super.findModuleFile(path);
      ResourceFile executable = super.findModuleFile(
        PLATFORM == null ? path : path.replaceFirst("os/[^/]+", "os/" + PLATFORM)
      );
      return executable == null ? null : scriptByPath.computeIfAbsent(path, key -> createLauncherScript(executable));
    }

    private static ResourceFile createLauncherScript(ResourceFile executable) {
      try {
        String quotedPath = "'" + executable.getFile(true).getAbsolutePath().replace("'", "'\\''") + "'";
        Path script = Files.createTempDirectory("native").resolve(executable.getName());
        Files.writeString(script, "#!/bin/sh\n" + LAUNCHER_COMMAND + " " + quotedPath + " \"$@\"\n");
        script.toFile().setExecutable(true);
        return new ResourceFile(script.toFile());
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }
  }
}
