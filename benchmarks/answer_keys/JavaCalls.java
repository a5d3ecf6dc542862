import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/** Prints each call in a Java project with the method that javac finds for it. calls.py describes the lines. */
public class JavaCalls extends TreePathScanner<Void, Void> {
  private final Trees trees;

  JavaCalls(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] arguments) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<Path> paths = Files.walk(Path.of(arguments[0]))
        .filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
        .toList();
    // The project's dependencies are not fetched, so javac is told to go on after errors.
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(paths);
    JavacTask task = (JavacTask) compiler.getTask(null, null, error -> {}, options, null, files);
    var units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) {
      System.out.println(unit.getSourceFile().getName());
      new JavaCalls(Trees.instance(task)).scan(unit, null);
    }
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
    ExpressionTree callee = call.getMethodSelect();
    print(callee instanceof MemberSelectTree member ? member.getIdentifier() : callee, callee);
    return super.visitMethodInvocation(call, nothing);
  }

  @Override
  public Void visitNewClass(NewClassTree creation, Void nothing) {
    print(creation.getIdentifier().toString().replaceAll("(?s)<.*|.*\\.", ""), creation.getIdentifier());
    return super.visitNewClass(creation, nothing);
  }

  private void print(Object name, Tree callee) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    long end = trees.getSourcePositions().getEndPosition(unit, callee);
    if (end < 0) {
      return; // The compiler added this call.
    }
    String site = place(unit, end) + "\t" + name;
    Element method = trees.getElement(getCurrentPath());
    boolean isAnonymous = getCurrentPath().getLeaf() instanceof NewClassTree creation && creation.getClassBody() != null;
    if (!(method instanceof ExecutableElement) || isAnonymous) {
      System.out.println(site + "\t\t0");
      return;
    }
    TreePath declaration = trees.getPath(method);
    if (declaration != null) {
      CompilationUnitTree file = declaration.getCompilationUnit();
      long last = trees.getSourcePositions().getEndPosition(file, declaration.getLeaf());
      if (last >= 0) {
        System.out.println(site + "\t" + place(file, last - 1));
      }
    }
  }

  private static String place(CompilationUnitTree unit, long position) {
    return unit.getSourceFile().getName() + "\t" + unit.getLineMap().getLineNumber(position);
  }
}
