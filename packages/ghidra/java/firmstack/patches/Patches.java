package firmstack.patches;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Map;

/**
 * A Java agent that rewrites a few of Ghidra's methods at class load time. Each patch makes a method faster without
 * changing its results. A patch has no effect on a Ghidra version that lacks the targeted code.
 */
public final class Patches implements ClassFileTransformer {

  private record Patch(String methodName, CodeTransform transform) {}

  private static final Map<String, Patch> PATCH_BY_CLASS = Map.of(
    // Removes a 200 ms wait for each new decompiler process to fail. The self-test detects such a failure.
    "ghidra/app/decompiler/DecompileProcess",
    new Patch("setup", (code, element) -> {
      if (element instanceof ConstantInstruction load && load.constantValue().equals(200L)) code.lconst_0();
      else code.with(element);
    }),
    // Replaces the shift in Ghidra's `address.hashCode() << 8 + size`, which puts most registers in a few buckets.
    "ghidra/program/model/lang/RegisterManager$RegisterSizeKey",
    new Patch("hashCode", (code, element) -> {
      if (element instanceof Instruction shift && shift.opcode() == Opcode.ISHL) code.iadd();
      else code.with(element);
    }),
    "ghidra/app/plugin/processors/sleigh/SleighParserContext",
    new Patch(INIT_NAME, replaceConstructor("firmstack.patches.OperandHandleMap", "java.util.HashMap")),
    "ghidra/program/database/register/DatabaseRangeMapAdapter",
    new Patch(
      INIT_NAME,
      replaceConstructor("firmstack.patches.CachingRegisterValueMap", "ghidra.program.database.util.AddressRangeMapDB")
    ),
    "ghidra/program/database/function/FunctionDB",
    new Patch("getBody", prependCacheLookup("firmstack.patches.FunctionBodyCache", "findBody"))
  );

  public static void premain(String options, Instrumentation instrumentation) {
    instrumentation.addTransformer(new Patches());
  }

  @Override
  public byte[] transform(
    ClassLoader loader,
    String className,
    Class<?> redefinedClass,
    ProtectionDomain domain,
    byte[] bytes
  ) {
    Patch patch = className == null ? null : PATCH_BY_CLASS.get(className);
    if (patch == null) return null;
    // The default resolver loads classes, and could request the class that is being loaded.
    var resolver = ClassHierarchyResolver.ofResourceParsing(loader);
    ClassFile classFile = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(resolver));
    return classFile.transformClass(
      classFile.parse(bytes),
      ClassTransform.transformingMethodBodies(
        method -> method.methodName().equalsString(patch.methodName()),
        patch.transform()
      )
    );
  }

  /** Replaces `new Base(...)` with `new Subclass(...)`. */
  private static CodeTransform replaceConstructor(String subclassName, String baseName) {
    ClassDesc subclass = ClassDesc.of(subclassName);
    ClassDesc base = ClassDesc.of(baseName);
    return (code, element) -> {
      switch (element) {
        case NewObjectInstruction allocation when allocation.className().matches(base) -> code.new_(subclass);
        case InvokeInstruction call when (
          call.owner().matches(base) && call.name().equalsString(INIT_NAME)
        ) -> code.invokespecial(subclass, INIT_NAME, call.typeSymbol());
        default -> code.with(element);
      }
    };
  }

  /**
   * Makes a method that returns an AddressSetView first call `className.method(this)` and return any non-null result.
   */
  private static CodeTransform prependCacheLookup(String className, String method) {
    ClassDesc returnType = ClassDesc.of("ghidra.program.model.address.AddressSetView");
    return new CodeTransform() {
      @Override
      public void atStart(CodeBuilder code) {
        Label cacheMiss = code.newLabel();
        code.aload(0).invokestatic(ClassDesc.of(className), method, MethodTypeDesc.of(returnType, CD_Object));
        code.dup().ifnull(cacheMiss).areturn().labelBinding(cacheMiss).pop();
      }

      @Override
      public void accept(CodeBuilder code, CodeElement element) {
        code.with(element);
      }
    };
  }
}
