package dev.kiln.frontend.java.targetcode;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.TileTarget;
import dev.kiln.target.spi.Target;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import org.jspecify.annotations.Nullable;

/**
 * The target that a kernel is translated for if it turns out to have tiles. Any other kernel is the same for every target.
 *
 * @param oneDevice whether the code need run only on the very chip that the attribute names
 */
public record TileChoice(Target target, TargetAttribute attribute, boolean oneDevice) {
    /** Returns what its tiles are compiled for. */
    public TargetAttribute narrowed() {
        return oneDevice && target instanceof TileTarget tiles ? tiles.forOneDevice(attribute) : attribute;
    }

    /** Returns the method that creates the target's form, having let the classes find it, or null if it has none. */
    public @Nullable MethodRef form(Classes classes) {
        String name =
                target instanceof TileTarget tiles ? tiles.tileForm(narrowed()).orElse(null) : null;
        if (name == null) {
            return null;
        }
        classes.addTileForm(target.getClass());
        String[] parts = name.split("#", 2);
        ClassDesc owner = ClassDesc.of(target.getClass().getPackageName() + ".tile", parts[0]);
        return MethodRef.of(owner, parts[1], ConstantDescs.CD_Object);
    }
}
