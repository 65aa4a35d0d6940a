package dev.kiln.frontend.java;

import dev.kiln.target.jar.NestedJar;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** Shows javac the classes of nested jars, which its class path cannot name. */
final class NestedClasses implements Closeable {
    private final Set<String> added = new HashSet<>();
    private final List<NestedJar> jars = new ArrayList<>();
    private final Map<String, List<Entry>> byPackage = new HashMap<>();

    private record Entry(NestedJar jar, String internalName) {}

    void add(URL url) {
        NestedJar jar = added.add(url.toString()) ? NestedJar.open(url) : null;
        if (jar != null) {
            jars.add(jar);
            for (String name : jar.classNames()) {
                String folder = name.substring(0, Math.max(0, name.lastIndexOf('/')));
                byPackage.computeIfAbsent(folder, _ -> new ArrayList<>()).add(new Entry(jar, name));
            }
        }
    }

    List<JavaFileObject> in(String packageName) throws IOException {
        List<JavaFileObject> files = new ArrayList<>();
        for (Entry entry : byPackage.getOrDefault(packageName.replace('.', '/'), List.of())) {
            try {
                files.add(new ClassFile(entry));
            } catch (URISyntaxException e) {
                throw new IOException(e);
            }
        }
        return files;
    }

    @Override
    public void close() throws IOException {
        for (NestedJar jar : jars) {
            jar.close();
        }
    }

    static final class ClassFile extends SimpleJavaFileObject {
        private final Entry entry;

        private ClassFile(Entry entry) throws URISyntaxException {
            super(new URI("nested", null, "/" + entry.internalName() + Kind.CLASS.extension, null), Kind.CLASS);
            this.entry = entry;
        }

        String binaryName() {
            return entry.internalName().replace('/', '.');
        }

        @Override
        public InputStream openInputStream() throws IOException {
            InputStream in = entry.jar().classFile(entry.internalName());
            if (in == null) {
                throw new FileNotFoundException(getName());
            }
            return in;
        }
    }
}
