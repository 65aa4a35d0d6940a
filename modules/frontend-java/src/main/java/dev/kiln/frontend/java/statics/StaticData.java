package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Place;
import org.jspecify.annotations.Nullable;

/** Finds what static fields hold. The running class knows best. Where there is none, its initialiser is followed. */
public final class StaticData {
    private final Classes classes;
    private final @Nullable LiveFields live;
    private @Nullable Initializers asTheJvm;
    private @Nullable Initializers eachAlone;

    public StaticData(Classes classes) {
        this.classes = classes;
        ClassLoader loader = classes.liveLoader();
        live = loader == null ? null : new LiveFields(classes, loader);
    }

    /**
     * Returns what a static field holds, or a field of the object in it, in the form that {@link Datum} describes.
     *
     * @param alone whether to leave out the initialisers of classes whose fields play no part in the value
     */
    public Object read(FieldInfo field, @Nullable FieldInfo within, Place use, boolean alone) {
        boolean inLibrary = Library.contains(field.owner.type);
        Object value = live == null || inLibrary ? Datum.UNKNOWN : live.read(field, within);
        boolean unset = value.equals(Datum.NULL) || value.equals(Datum.initial(field.type));
        if (!value.equals(Datum.UNKNOWN) && !(unset && LiveFields.isInitializing(field.owner))) {
            return value;
        }
        if (asTheJvm == null || eachAlone == null) {
            asTheJvm = new Initializers(classes, true);
            eachAlone = new Initializers(classes, false);
        }
        Initializers world = (alone || inLibrary) ? eachAlone : asTheJvm;
        world.enter(use);
        value = world.get(field);
        if (within == null) {
            return value;
        }
        return value instanceof Datum object ? object.fields.getOrDefault(within, Datum.UNKNOWN) : Datum.UNKNOWN;
    }
}
