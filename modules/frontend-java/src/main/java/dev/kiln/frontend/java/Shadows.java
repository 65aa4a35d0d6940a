package dev.kiln.frontend.java;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files that would change what a class's name means if somebody created them, so that the cache can check
 * that they are still absent. A class in the source's own package shadows an import on demand, {@code java.lang}'s
 * included, and a source or an earlier folder takes the place of a class file.
 */
final class Shadows extends TreePathScanner<@Nullable Void, @Nullable Void> implements TaskListener {
    private final Trees trees;
    private final Elements elements;
    private final Set<String> classNames = new HashSet<>();

    Shadows(JavacTask task) {
        trees = Trees.instance(task);
        elements = task.getElements();
        task.addTaskListener(this);
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.ANALYZE) {
            TreePath type = trees.getPath(event.getTypeElement());
            if (type != null) {
                scan(type, null);
            }
        }
    }

    @Override
    public @Nullable Void visitIdentifier(IdentifierTree name, @Nullable Void unused) {
        if (trees.getElement(getCurrentPath()) instanceof TypeElement type) {
            note(type);
            var own = getCurrentPath().getCompilationUnit().getPackageName();
            classNames.add((own == null ? "" : own + ".") + name.getName());
        }
        return null;
    }

    @Override
    public @Nullable Void visitMemberSelect(MemberSelectTree name, @Nullable Void unused) {
        if (trees.getElement(getCurrentPath()) instanceof TypeElement type) {
            note(type);
        }
        return super.visitMemberSelect(name, null);
    }

    private void note(TypeElement type) {
        var module = elements.getModuleOf(type);
        if (module == null || module.isUnnamed()) {
            classNames.add(elements.getBinaryName(type).toString());
        }
    }

    /** Adds the absent files with an extension under some roots. */
    void addAbsent(List<Path> roots, String extension, Set<Path> files) {
        for (Path root : roots) {
            if (!Files.isRegularFile(root)) {
                for (String name : classNames) {
                    addIfAbsent(root, name.replace('.', '/') + extension, files);
                }
            }
        }
    }

    private static void addIfAbsent(Path root, String name, Set<Path> files) {
        try {
            Path file = root.resolve(name);
            if (!Files.exists(file)) {
                files.add(file);
            }
        } catch (InvalidPathException noSuchFileCanExist) {
            // So none can appear.
        }
    }
}
